/* Implements system.h, first for Windows and then for Linux. */
#include "system.h"

#include <stdlib.h>

enum { MAX_THREADS = 16 };

#ifdef _WIN32

#include <windows.h>

#include <objbase.h>
#include <psapi.h>
#include <tlhelp32.h>

void *load_library(const char *path) { return LoadLibraryA(path); }

Function find_function(void *library, const char *name) {
    return (Function)GetProcAddress(library, name);
}

void unload_library(void *library) { FreeLibrary(library); }

int is_loaded(const char *path) { return GetModuleHandleA(path) != NULL; }

void free_string(void *string) { CoTaskMemFree(string); }

static DWORD WINAPI start_thread(void *function) {
    (*(Function *)function)();
    return 0;
}

void run_on_threads(Function function, int count, size_t stack_size) {
    HANDLE threads[MAX_THREADS];
    for (int index = 0; index < count; index++) {
        threads[index] = CreateThread(NULL, stack_size, start_thread, &function,
                                      STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
        if (!threads[index]) abort();
    }
    for (int index = 0; index < count; index++) {
        WaitForSingleObject(threads[index], INFINITE);
        CloseHandle(threads[index]);
    }
}

size_t current_thread(void) { return GetCurrentThreadId(); }

int thread_count(void) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    int count = 0;
    for (BOOL more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread)) {
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    }
    CloseHandle(snapshot);
    return count;
}

size_t resident_bytes(void) {
    PROCESS_MEMORY_COUNTERS counters;
    if (!K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)) abort();
    return counters.WorkingSetSize;
}

#else

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *load_library(const char *path) { return dlopen(path, RTLD_NOW); }

Function find_function(void *library, const char *name) { return (Function)dlsym(library, name); }

void unload_library(void *library) { dlclose(library); }

int is_loaded(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (library) dlclose(library);
    return library != NULL;
}

void free_string(void *string) { free(string); }

static void *start_thread(void *function) {
    (*(Function *)function)();
    return NULL;
}

void run_on_threads(Function function, int count, size_t stack_size) {
    pthread_t threads[MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    /* Some processors have a larger minimum. */
    size_t minimum = (size_t)sysconf(_SC_THREAD_STACK_MIN);
    if (pthread_attr_setstacksize(&attributes, stack_size < minimum ? minimum : stack_size)) abort();
    for (int index = 0; index < count; index++) {
        if (pthread_create(&threads[index], &attributes, start_thread, (void *)&function)) abort();
    }
    for (int index = 0; index < count; index++) pthread_join(threads[index], NULL);
    pthread_attr_destroy(&attributes);
}

size_t current_thread(void) { return (size_t)pthread_self(); }

/* Reads the number on one line of the kernel's report on this process. */
static long read_status(const char *label) {
    FILE *file = fopen("/proc/self/status", "r");
    if (!file) abort();
    char line[256];
    long number = -1;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) == 0) number = strtol(line + strlen(label), NULL, 10);
    }
    if (fclose(file) != 0 || number < 0) abort();
    return number;
}

int thread_count(void) {
    /* The kernel counts a thread for a moment after it has been joined. */
    usleep(100000);
    return (int)read_status("Threads:");
}

size_t resident_bytes(void) { return (size_t)read_status("VmRSS:") * 1024; }

#endif
