"""Debian's packages of any release and processor, unpacked into a folder. The system's own are left alone."""

import platform
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def unpack(release: str, architecture: str, packages: Iterable[str], root: Path) -> None:
    """Fetch just these packages from the system's mirror, checking their signatures, and unpack them below `root`."""
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch)
        for folder in ("lists/partial", "cache", "parts"):
            (state / folder).mkdir(parents=True)
        (state / "status").touch()
        source = f"deb [arch={architecture} signed-by={KEYRING}] {_mirror()} {release} main\n"
        (state / "sources.list").write_text(source, "utf-8")
        settings = {
            "APT::Architecture": architecture,
            "APT::Architectures": architecture,
            "APT::Sandbox::User": "root",  # apt's own user cannot write here
            "APT::Update::Error-Mode": "any",
            "Acquire::Languages": "none",
            "Dir::Cache": state / "cache",
            "Dir::Etc::SourceList": state / "sources.list",
            "Dir::Etc::SourceParts": state / "parts",
            "Dir::State::Lists": state / "lists",
            "Dir::State::Status": state / "status",
        }
        apt = ["apt-get", "-qq", *(f"--option={name}={value}" for name, value in settings.items())]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "download", *packages], cwd=state, check=True)
        for package in state.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, root], check=True)


def _mirror() -> str:
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"]
    release = platform.freedesktop_os_release()
    if release["ID"] == "debian":
        for line in subprocess.check_output(query, encoding="utf-8").splitlines():
            if line.startswith(f"{release['VERSION_CODENAME']} ") and line.endswith("/debian/"):
                return line.split()[1]
    raise SystemExit("Wine is fetched from the system's mirror of Debian, and apt has none. Use Debian 12 or 13.")
