"""Compiling for Pyodide, with a plain clang and Emscripten's headers. The C library is linked as a module loads."""

from pathlib import Path

from reactor_build.compilers import Command, UnixCompiler

# Pyodide has WebAssembly's own exceptions, and setjmp is made of those.
WASM_COMPILER = (
    "clang-22",
    "--target=wasm32-unknown-emscripten",
    "-fPIC",
    "-fwasm-exceptions",
    *("-mllvm", "-wasm-enable-sjlj", "-mllvm", "-wasm-use-legacy-eh"),
)
WASM_LINKER = (
    "wasm-ld-22",
    "-shared",
    "--experimental-pic",
    "--unresolved-symbols=import-dynamic",
    "-Bsymbolic",
    "--strip-all",
    "--compress-relocations",
    "--export-dynamic",
    "--export-if-defined=__wasm_apply_data_relocs",
    "--export-if-defined=__wasm_call_ctors",
)


def wasm_compiler(sysroot: Path, python_headers: Path) -> UnixCompiler:
    headers: Command = [f"--sysroot={sysroot}", "-isystem", str(sysroot / "include" / "compat"), "-I", python_headers]
    return UnixCompiler([*WASM_COMPILER, *headers], WASM_LINKER)
