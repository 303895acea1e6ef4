/* A program that loads the library as an engine does, and tests it.
 *
 *     cc *.c -pthread -ldl -o host                      on Linux
 *     x86_64-w64-mingw32-gcc *.c -lole32 -o host.exe    for Windows
 *     host LIBRARY [TEST...]
 *
 * It runs the named tests, or all of them. A name after `-` leaves that test out. It prints
 * nothing unless a test fails. This file also has the helpers of host.h. */
#include "host.h"
#include "system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *library_path;
static void *library;
static Status (*create_instance)(const Guid *, const Guid *, Object **);

void fail(const char *file, int line, const char *condition) {
    (void)fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    _Exit(1);
}

void open_library(void) {
    library = load_library(library_path);
    CHECK(library);
    create_instance =
        (Status(*)(const Guid *, const Guid *, Object **))find_function(library, "DxcCreateInstance");
    CHECK(create_instance && find_function(library, "DxcCreateInstance2"));
}

void close_library(void) { unload_library(library); }

Status try_create(const Guid *class_id, const Guid *interface_id, Object **object) {
    return create_instance(class_id, interface_id, object);
}

Object *create(const Guid *class_id, const Guid *interface_id) {
    Object *object = NULL;
    CHECK_OK(try_create(class_id, interface_id, &object));
    return object;
}

static Status try_query(Object *object, const Guid *interface_id, Object **found) {
    return METHOD(object, QUERY_INTERFACE, Status, const Guid *, Object **)(object, interface_id, found);
}

Object *query(Object *object, const Guid *interface_id) {
    Object *found = NULL;
    CHECK_OK(try_query(object, interface_id, &found));
    return found;
}

int has_interface(Object *object, const Guid *interface_id) {
    Object *found = NULL;
    if (try_query(object, interface_id, &found) == STATUS_NO_INTERFACE) return 0;
    release(found);
    return 1;
}

unsigned long release(Object *object) {
    CHECK(object);
    return METHOD(object, RELEASE, unsigned long)(object);
}

Object *copy_to_blob(const void *start, size_t size, uint32_t code_page) {
    Object *utils = create(CLASS_UTILS, ID_UTILS);
    Object *blob = NULL;
    CHECK_OK(METHOD(utils, UTILS_COPY, Status, const void *, uint32_t, uint32_t, Object **)(
        utils, start, (uint32_t)size, code_page, &blob));
    release(utils);
    return blob;
}

const void *blob_pointer(Object *blob) { return METHOD(blob, BLOB_POINTER, const void *)(blob); }

size_t blob_size(Object *blob) { return METHOD(blob, BLOB_SIZE, size_t)(blob); }

int blob_equals(Object *blob, const void *start, size_t size) {
    return blob_size(blob) == size && memcmp(blob_pointer(blob), start, size) == 0;
}

Object *compile_buffer(Buffer source, const wchar_t **words, Object *include_handler) {
    uint32_t count = 0;
    while (words[count]) count++;
    Object *compiler = create(CLASS_COMPILER, ID_COMPILER3);
    Object *result = NULL;
    CHECK_OK(METHOD(compiler, COMPILER3_COMPILE, Status, const Buffer *, const wchar_t **, uint32_t,
                    Object *, const Guid *, Object **)(compiler, &source, words, count,
                                                       include_handler, ID_RESULT, &result));
    CHECK(release(compiler) == 0);
    return result;
}

Object *compile(const char *source, const wchar_t **words) {
    return compile_buffer((Buffer){source, strlen(source), 0}, words, NULL);
}

Object *compile_to_object(const char *source, const wchar_t **words) {
    Object *result = compile(source, words);
    CHECK_OK(status_of(result));
    Object *object = output_of(result, OUTPUT_OBJECT);
    release(result);
    return object;
}

Status status_of(Object *result) {
    Status status = STATUS_FALSE;
    CHECK_OK(METHOD(result, RESULT_STATUS, Status, Status *)(result, &status));
    return status;
}

Object *output_of(Object *result, uint32_t kind) {
    Object *blob = NULL;
    CHECK_OK(METHOD(result, RESULT_OUTPUT, Status, uint32_t, const Guid *, Object **, Object **)(
        result, kind, ID_BLOB, &blob, NULL));
    return blob;
}

int has_output(Object *result, uint32_t kind) {
    return METHOD(result, RESULT_HAS_OUTPUT, Bool, uint32_t)(result, kind);
}

int output_contains(Object *result, uint32_t kind, const char *text) {
    Object *blob = output_of(result, kind);
    CHECK(has_interface(blob, ID_BLOB_UTF8));
    int contains = strstr(blob_pointer(blob), text) != NULL;
    release(blob);
    return contains;
}

static Status handler_query(Handler *handler, const Guid *interface_id, Object **found) {
    (void)handler;
    (void)interface_id;
    *found = NULL;
    return STATUS_NO_INTERFACE;
}

static unsigned long handler_add_ref(Handler *handler) { return ++handler->references; }

static unsigned long handler_release(Handler *handler) { return --handler->references; }

static Status handler_load(Handler *handler, const wchar_t *path, Object **blob) {
    CHECK(current_thread() == handler->thread);
    size_t used = wcslen(handler->asked);
    size_t length = wcslen(path);
    CHECK(used + length + 2 <= sizeof handler->asked / sizeof(wchar_t));
    wmemcpy(handler->asked + used, path, length);
    handler->asked[used + length] = L';';

    if (wcscmp(path, handler->path) != 0) return STATUS_FAIL;
    *blob = copy_to_blob(handler->contents.start, handler->contents.size, handler->contents.code_page);
    return STATUS_OK;
}

Handler make_handler(const wchar_t *path, Buffer contents) {
    static const Method methods[] = {(Method)handler_query, (Method)handler_add_ref,
                                     (Method)handler_release, (Method)handler_load};
    return (Handler){{methods}, 1, path, contents, current_thread(), {0}};
}

/* Whether the names on the command line choose this test. */
static int is_chosen(const char *test, int count, char **names) {
    int has_plain_name = 0;
    for (int index = 0; index < count; index++) {
        int is_left_out = names[index][0] == '-';
        if (strcmp(names[index] + is_left_out, test) == 0) return !is_left_out;
        has_plain_name |= !is_left_out;
    }
    return !has_plain_name;
}

int main(int argc, char **argv) {
    CHECK(argc >= 2);
    library_path = argv[1];
    open_library();

    const Test *lists[] = {COMPILE_TESTS, BLOB_TESTS, CONTAINER_TESTS, PROCESS_TESTS, NULL};
    int tests_run = 0;
    for (const Test **list = lists; *list; list++) {
        for (const Test *test = *list; test->name; test++) {
            if (!is_chosen(test->name, argc - 2, argv + 2)) continue;
            test->run();
            tests_run++;
        }
    }
    CHECK(tests_run > 0);
    close_library();
    return 0;
}
