/* What the host needs of the operating system, on Windows and on Linux. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <stddef.h>

typedef void (*Function)(void);

void *load_library(const char *path);
Function find_function(void *library, const char *name);
void unload_library(void *library);
int is_loaded(const char *path);

/* Frees a string that the library has allocated for the host. */
void free_string(void *string);

/* Runs a function on up to 16 threads at once, and waits for them all. */
void run_on_threads(Function function, int count, size_t stack_size);
size_t current_thread(void);
int thread_count(void);

/* The bytes of this process that are in memory. */
size_t resident_bytes(void);

#endif
