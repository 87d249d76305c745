/* GAME.exe, which starts the Python in the folder _internal beside it. PYTHON_DLL names that Python's library.

   It loads the library by hand, so that it can explain if the folder is missing, as when it is run from within a zip. */

#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define LONGEST_PATH 32768
#define COUNT(array) (sizeof array / sizeof *array)

typedef int (*PythonMain)(int, wchar_t **);

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, wchar_t *command_line, int show) {
    static wchar_t program[LONGEST_PATH], path[LONGEST_PATH + 64];
    GetModuleFileNameW(NULL, program, LONGEST_PATH);
    wchar_t *name = wcsrchr(program, L'\\') + 1;
    wcsncpy(path, program, name - program);
    wcscat(path, L"_internal");
    AddDllDirectory(path);
    wcscat(path, L"\\" PYTHON_DLL);

    HMODULE python = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (python == NULL) {
        MessageBoxW(NULL,
                    L"The game cannot start without the folder _internal, whole and beside this program.\n\n"
                    L"If the game is in a zip file, choose Extract All, and start it from the new folder.",
                    name, MB_ICONERROR | MB_SETFOREGROUND);
        return 1;
    }

    /* Text files are UTF-8 unless the game says otherwise, as they were on the system where it was made. */
    wchar_t *first[] = {program, L"-X", L"utf8", L"-m", L"start_the_game"};
    wchar_t **words = calloc(COUNT(first) + __argc, sizeof *words);
    memcpy(words, first, sizeof first);
    memcpy(words + COUNT(first), __wargv + 1, (__argc - 1) * sizeof *words);
    return ((PythonMain)GetProcAddress(python, "Py_Main"))(COUNT(first) + __argc - 1, words);
}
