"""A program that has mypyc write one library's C into the folder `c`, from the sources in the current folder.

It is a process of its own because mypyc reads facts about the target when it is imported, and exits at an error.
"""

import gc
import importlib.machinery
import sys
import sysconfig
from pathlib import Path


def main(library: str, python: str, suffix: str, pointer_size: str, *paths: str) -> None:
    gc.disable()  # nearly all that mypyc makes lives until the end
    sysconfig.get_config_vars()["SIZEOF_SIZE_T"] = int(pointer_size)
    importlib.machinery.EXTENSION_SUFFIXES = [suffix]  # type: ignore[misc]
    from mypyc.build import generate_c_extension_shim, mypyc_build
    from mypyc.common import RUNTIME_C_FILES
    from mypyc.options import CompilerOptions, TargetPython

    target = TargetPython.parse(python)
    options = CompilerOptions(multi_file=True, target_dir="c", group_name=library, target_python=target)
    # Whatever else is installed, or lies beside these sources, has no say in the C.
    alone = ["--config-file=", "--no-site-packages", "--follow-imports=skip", "--ignore-missing-imports"]
    [(modules, _)], _, runtime = mypyc_build([*alone, *paths], options)
    for module in (source.module for source in modules):
        generate_c_extension_shim(module, module.rpartition(".")[2], "c/shims", library)
    included = [*RUNTIME_C_FILES, *(part.path for part in runtime)]
    Path("c", "runtime.c").write_text("".join(f"#include <{name}>\n" for name in included))


if __name__ == "__main__":
    main(*sys.argv[1:])
