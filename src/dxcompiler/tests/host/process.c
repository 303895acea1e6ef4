/* Tests of how the library treats the host's process: its stacks, its threads and its memory. */
#include "host.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { SMALL_STACK = 64 << 10 };

static void run_tests(const Test *tests) {
    for (; tests->name; tests++) tests->run();
}

/* Compiles an expression that is `depth` negations deep, and returns the status. */
static Status compile_nested(size_t depth) {
    const char start[] = "int main(int a : A) : SV_Target { return ";
    const char end[] = "a; }";
    char *source = calloc(sizeof start + depth + sizeof end, 1);
    CHECK(source);
    char *next = source;
    for (const char *text = start; *text; text++) *next++ = *text;
    for (size_t index = 0; index < depth; index++) *next++ = '~';
    for (const char *text = end; *text; text++) *next++ = *text;

    Object *result = compile(source, WORDS(L"-Tps_6_0"));
    Status status = status_of(result);
    release(result);
    free(source);
    return status;
}

static void use_everything(void) {
    run_tests(COMPILE_TESTS);
    run_tests(BLOB_TESTS);
    run_tests(CONTAINER_TESTS);
    CHECK_OK(compile_nested(200));
    CHECK(compile_nested(100000) == STATUS_FAIL);
}

static void test_small_stack(void) { run_on_threads(use_everything, 1, SMALL_STACK); }

/* The object that every thread must get, and whose count they all change. */
static Object *expected_object;

static void compile_and_compare(void) {
    for (int round = 0; round < 10; round++) {
        Object *expected = query(expected_object, ID_BLOB);
        Object *object = compile_to_object(PIXEL_SHADER, WORDS(L"-Tps_6_0"));
        CHECK(blob_equals(object, blob_pointer(expected), blob_size(expected)));
        release(object);
        release(expected);
    }
}

static void test_threads(void) {
    expected_object = compile_to_object(PIXEL_SHADER, WORDS(L"-Tps_6_0"));
    run_on_threads(compile_and_compare, 8, SMALL_STACK);
    CHECK(release(expected_object) == 0);
}

/* Engines flush denormals to zero, which must not change a folded constant. */
static void test_float_modes(void) {
#ifdef __SSE__
    const char *source = "float main() : SV_Target { return 1e-30f * 1e-10f + 1e-41f / 3; }";
    Object *object = compile_to_object(source, WORDS(L"-Tps_6_0", L"-spirv"));
    unsigned char expected[1024];
    size_t size = blob_size(object);
    CHECK(size <= sizeof expected);
    memcpy(expected, blob_pointer(object), size);
    release(object);

    /* A library that is loaded again has no product to reuse, and starts a new thread. */
    close_library();
    open_library();
    const unsigned flush_denormals_and_round_up = 0xC040U;
    unsigned modes = _mm_getcsr();
    _mm_setcsr(modes | flush_denormals_and_round_up);
    object = compile_to_object(source, WORDS(L"-Tps_6_0", L"-spirv"));
    _mm_setcsr(modes);
    CHECK(blob_equals(object, expected, size));
    release(object);
#endif
}

/* The child of a `fork` lacks the threads that the library has kept. */
static void test_fork(void) {
#ifndef _WIN32
    CHECK_OK(compile_nested(1));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        CHECK_OK(compile_nested(2));
        close_library();
        /* Valgrind would report the parent's thread as a leak of the child's. */
        execlp("true", "true", (char *)NULL);
        abort();
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
#endif
}

/* Compiles by turns to DXIL, to SPIR-V and to an error, each with an include. */
static void compile_many(int count) {
    const char source[] = "#include <a.h>";
    const wchar_t *flags[] = {L"-Zi", L"-spirv", L"-Emissing"};
    for (int index = 0; index < count; index++) {
#ifdef _WIN32
        const wchar_t *path = L".\\inc\\a.h";
#else
        const wchar_t *path = L"./inc/a.h";
#endif
        Handler handler = make_handler(path, (Buffer){PIXEL_SHADER, strlen(PIXEL_SHADER), 0});
        Object *result = compile_buffer((Buffer){source, sizeof source, 0},
                                        WORDS(L"-Tps_6_0", L"-Iinc", flags[index % 3]), &handler.object);
        CHECK(status_of(result) == (index % 3 == 2 ? STATUS_FAIL : STATUS_OK));
        release(result);
    }
}

/* A leak of 32 bytes in each compile would show. */
static void test_memory(void) {
    compile_many(300);
    size_t before = resident_bytes();
    compile_many(10000);
    CHECK(resident_bytes() < before + (256 << 10));
}

static void test_unloading(void) {
    close_library();
    int threads_before = thread_count();
    open_library();
    for (int round = 0; round < 3; round++) {
        compile_many(3);
        run_tests(CONTAINER_TESTS);
        close_library();
        CHECK(!is_loaded(library_path) && thread_count() <= threads_before);
        open_library();
    }
#ifndef _WIN32
    CHECK(threads_before == 1);
#endif
}

const Test PROCESS_TESTS[] = {
    {"small_stack", test_small_stack},
    {"threads", test_threads},
    {"float_modes", test_float_modes},
    {"fork", test_fork},
    {"memory", test_memory},
    {"unloading", test_unloading},
    {NULL, NULL},
};
