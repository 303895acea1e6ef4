/* Tests of blobs: ours and the host's, with their code pages and their owners. */
#include "host.h"

#include <stdio.h>
#include <string.h>

/* An object of the host's. It serves as a blob or as an allocator, according to its methods. */
typedef struct {
    Object object;
    unsigned long references;
    const void *freed;
} Own;

static Status own_query(Own *own, const Guid *interface_id, Object **found) {
    (void)own;
    (void)interface_id;
    *found = NULL;
    return STATUS_NO_INTERFACE;
}

static unsigned long own_add_ref(Own *own) { return ++own->references; }

static unsigned long own_release(Own *own) { return --own->references; }

static const void *own_pointer(Own *own) {
    (void)own;
    return "\xef\xbb\xbfhello";
}

static size_t own_size(Own *own) { return strlen(own_pointer(own)); }

static void own_free(Own *own, void *memory) { own->freed = memory; }

/* Calls a method of the utilities that makes one object from another. */
static Object *convert(int slot, Object *blob) {
    Object *utils = create(CLASS_UTILS, ID_UTILS);
    Object *converted = NULL;
    CHECK_OK(METHOD(utils, slot, Status, Object *, Object **)(utils, blob, &converted));
    release(utils);
    return converted;
}

static void test_strings(void) {
    /* A copy of text loses its byte-order mark, and gains a NUL. */
    Object *utf8 = copy_to_blob("\xef\xbb\xbf\xc3\xa9", 5, CODE_PAGE_UTF8);
    CHECK(blob_equals(utf8, "\xc3\xa9", 3) && !has_interface(utf8, ID_BLOB_WIDE));

    Object *wide = convert(UTILS_AS_WIDE, utf8);
    CHECK(blob_equals(wide, L"\u00e9", sizeof L"\u00e9"));
    CHECK(METHOD(wide, BLOB_LENGTH, size_t)(wide) == 1);

    /* The library writes a Bool, and not the value that follows it. */
    Bool known[2] = {0, 77};
    uint32_t code_page = 0;
    CHECK_OK(METHOD(wide, BLOB_ENCODING, Status, Bool *, uint32_t *)(wide, known, &code_page));
    CHECK(known[0] == 1 && known[1] == 77 && code_page == CODE_PAGE_WIDE);

    Object *back = convert(UTILS_AS_UTF8, wide);
    CHECK(blob_equals(back, "\xc3\xa9", 3) && METHOD(back, BLOB_LENGTH, size_t)(back) == 2);
    release(back);
    release(wide);
    release(utf8);
}

static void test_code_pages(void) {
    const Buffer spellings[] = {{"\xe9", 1, 1252}, {"\xff\xfe\xe9\0", 4, 0}, {"\0\xe9", 2, 1201}};
    for (size_t index = 0; index < sizeof spellings / sizeof *spellings; index++) {
        Buffer text = spellings[index];
        Object *blob = copy_to_blob(text.start, text.size, text.code_page);
        CHECK(blob_equals(blob, text.start, text.size));
        Object *utf8 = convert(UTILS_AS_UTF8, blob);
        CHECK(blob_equals(utf8, "\xc3\xa9", 3));
        release(utf8);
        release(blob);
    }

    Object *result = compile_buffer((Buffer){"odd", 3, CODE_PAGE_WIDE}, WORDS(L"-Tps_6_0"), NULL);
    CHECK(IS_FAILURE(status_of(result)) && output_contains(result, OUTPUT_ERRORS, "encoding"));
    release(result);
}

static void test_own_blob(void) {
    static const Method methods[] = {(Method)own_query, (Method)own_add_ref, (Method)own_release,
                                     (Method)own_pointer, (Method)own_size};
    Own own = {{methods}, 1, NULL};
    Object *utf8 = convert(UTILS_AS_UTF8, &own.object);
    CHECK(blob_equals(utf8, "hello", 6));
    release(utf8);

    /* A slice keeps its blob alive, and must lie inside it. */
    Object *utils = create(CLASS_UTILS, ID_UTILS);
    Status (*make_slice)(Object *, Object *, uint32_t, uint32_t, Object **) =
        METHOD(utils, UTILS_SLICE, Status, Object *, uint32_t, uint32_t, Object **);
    Object *slice = NULL;
    CHECK(make_slice(utils, &own.object, 4, 5, &slice) == STATUS_INVALID_ARGUMENT);
    CHECK_OK(make_slice(utils, &own.object, 4, 3, &slice));
    CHECK(blob_equals(slice, "ell", 3) && own.references == 2);
    release(slice);
    CHECK(own.references == 1);
    release(utils);
}

static void test_borrowed_memory(void) {
    static const char text[] = "text";
    Object *utils = create(CLASS_UTILS, ID_UTILS);
    Object *blob = NULL;
    CHECK_OK(METHOD(utils, UTILS_PIN, Status, const void *, uint32_t, uint32_t, Object **)(
        utils, text, 4, CODE_PAGE_UTF8, &blob));
    /* Without its NUL, it is not a string. */
    CHECK(blob_pointer(blob) == text && !has_interface(blob, ID_BLOB_UTF8));
    release(blob);

    static const Method methods[] = {(Method)own_query, (Method)own_add_ref, (Method)own_release,
                                     NULL, NULL, (Method)own_free};
    Own allocator = {{methods}, 1, NULL};
    CHECK_OK(METHOD(utils, UTILS_MOVE, Status, const void *, Object *, uint32_t, uint32_t, Object **)(
        utils, text, &allocator.object, 5, CODE_PAGE_UTF8, &blob));
    CHECK(has_interface(blob, ID_BLOB_UTF8) && !allocator.freed);
    release(blob);
    CHECK(allocator.freed == text && allocator.references == 1);
    release(utils);
}

static void test_stream(void) {
    Object *blob = copy_to_blob("abcdef", 6, CODE_PAGE_UTF8);
    Object *stream = convert(UTILS_STREAM, blob);
    release(blob);
    uint64_t position = 0;
    CHECK_OK(METHOD(stream, STREAM_SEEK, Status, int64_t, uint32_t, uint64_t *)(stream, 4, 0, &position));
    char bytes[8] = {0};
    unsigned long count = 0;
    CHECK(METHOD(stream, STREAM_READ, Status, char *, unsigned long, unsigned long *)(
              stream, bytes, sizeof bytes, &count) == STATUS_FALSE);
    CHECK(position == 4 && count == 2 && strcmp(bytes, "ef") == 0);
    release(stream);
}

/* This writes a file in the current folder, and removes it. */
static void test_disk(void) {
    FILE *file = fopen("host_test.hlsli", "wb");
    CHECK(file && fputs(PIXEL_SHADER, file) >= 0 && fclose(file) == 0);

    Object *utils = create(CLASS_UTILS, ID_UTILS);
    Object *handler = NULL;
    CHECK_OK(METHOD(utils, UTILS_INCLUDE_HANDLER, Status, Object **)(utils, &handler));
    const char source[] = "#include \"host_test.hlsli\"";
    Object *result = compile_buffer((Buffer){source, sizeof source, 0}, WORDS(L"-Tps_6_0"), handler);
    CHECK_OK(status_of(result));
    release(result);
    release(handler);

    Status (*load)(Object *, const wchar_t *, uint32_t *, Object **) =
        METHOD(utils, UTILS_LOAD, Status, const wchar_t *, uint32_t *, Object **);
    Object *blob = NULL;
    CHECK_OK(load(utils, L"host_test.hlsli", NULL, &blob));
    CHECK(blob_equals(blob, PIXEL_SHADER, strlen(PIXEL_SHADER)));
    release(blob);
    CHECK(remove("host_test.hlsli") == 0);
    CHECK(IS_FAILURE(load(utils, L"host_test.hlsli", NULL, &blob)) && !blob);
    release(utils);
}

const Test BLOB_TESTS[] = {
    {"strings", test_strings},
    {"code_pages", test_code_pages},
    {"own_blob", test_own_blob},
    {"borrowed_memory", test_borrowed_memory},
    {"stream", test_stream},
    {"disk", test_disk},
    {NULL, NULL},
};
