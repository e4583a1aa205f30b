#include "lib_loader.h"

#include <windows.h>

#include <tlhelp32.h>

/* Windows has no table of a whole process's symbols, so each module is asked. */
void *h5f_program_library(void) {
    HANDLE modules;
    do { /* it fails so while another thread loads a DLL */
        modules = CreateToolhelp32Snapshot(TH32CS_SNAPMODULE, 0);
    } while (modules == INVALID_HANDLE_VALUE && GetLastError() == ERROR_BAD_LENGTH);
    if (modules == INVALID_HANDLE_VALUE) return NULL;

    HMODULE found = NULL;
    MODULEENTRY32W module = {.dwSize = sizeof module};
    BOOL more = Module32FirstW(modules, &module);
    while (more && !found) {
        /* Pinning keeps the DLL loaded, should its first user free it. */
        if (GetProcAddress(module.hModule, "H5open")) GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, module.szExePath, &found);
        more = Module32NextW(modules, &module);
    }
    CloseHandle(modules);
    return found;
}

void *h5f_lookup(void *handle, const char *name) { return handle ? (void *)GetProcAddress(handle, name) : NULL; }
