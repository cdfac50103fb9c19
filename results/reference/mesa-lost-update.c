/*
 * Seen:   nothing written: level 1 texel (0 0) red: expected 0.7354899 to 0.73901993 but got 0.86666673; 4 of 4 texels
 *         wrong; seen by sampling and by readback
 * Rule:   Each texel holds what was last uploaded to it, as unpacked and converted by OpenGL ES 3.2 §8.4.2 and §8.5
 *         to 8.7. A call that raises an error changes nothing (§2.3.1).
 * Driver: llvmpipe (LLVM 15.0.6, 256 bits), a software renderer; OpenGL ES 3.2 Mesa 22.3.6; Mesa/X.org
 * Case:   storage/api=es3/format=rgba8/target=2d/size=4x5/mips=few/level=1/storage=reversed
 * From:   texgauge 0.1.0 with seed 1. The calls are in test(), at the end.
 * Run:    cc bug.c -o bug -lEGL && ./bug [EGL device number]
 * Status: 0 if the driver behaves, 1 or a crash if it does not, 2 if the test cannot run.
 */
#define _DEFAULT_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_CALL EGLAPIENTRY

enum {
    GL_ARRAY_BUFFER = 0x8892, GL_CLAMP_TO_EDGE = 0x812f, GL_COLOR_ATTACHMENT0 = 0x8ce0, GL_DITHER = 0xbd0,
    GL_FLOAT = 0x1406, GL_FRAGMENT_SHADER = 0x8b30, GL_FRAMEBUFFER = 0x8d40, GL_LINK_STATUS = 0x8b82,
    GL_NEAREST = 0x2600, GL_NEAREST_MIPMAP_NEAREST = 0x2700, GL_RENDERER = 0x1f01, GL_RGBA = 0x1908,
    GL_RGBA32UI = 0x8d70, GL_RGBA8 = 0x8058, GL_RGBA_INTEGER = 0x8d99, GL_STREAM_DRAW = 0x88e0,
    GL_TEXTURE_2D = 0xde1, GL_TEXTURE_MAG_FILTER = 0x2800, GL_TEXTURE_MAX_LEVEL = 0x813d,
    GL_TEXTURE_MIN_FILTER = 0x2801, GL_TEXTURE_WRAP_S = 0x2802, GL_TEXTURE_WRAP_T = 0x2803, GL_TRIANGLES = 0x4,
    GL_UNSIGNED_BYTE = 0x1401, GL_UNSIGNED_INT = 0x1405, GL_VERSION = 0x1f02, GL_VERTEX_SHADER = 0x8b31,
};

#define FUNCTIONS(F) \
    F(glAttachShader, void, (int, int)) F(glBindAttribLocation, void, (int, int, const void *)) \
    F(glBindBuffer, void, (int, int)) F(glBindFramebuffer, void, (int, int)) F(glBindTexture, void, (int, int)) \
    F(glBindVertexArray, void, (int)) F(glBufferData, void, (int, size_t, const void *, int)) \
    F(glCompileShader, void, (int)) F(glCreateProgram, int, (void)) F(glCreateShader, int, (int)) \
    F(glDisable, void, (int)) F(glDrawArrays, void, (int, int, int)) F(glEnableVertexAttribArray, void, (int)) \
    F(glFramebufferTexture2D, void, (int, int, int, int, int)) F(glGenBuffers, void, (int, unsigned *)) \
    F(glGenFramebuffers, void, (int, unsigned *)) F(glGenTextures, void, (int, unsigned *)) \
    F(glGenVertexArrays, void, (int, unsigned *)) F(glGetProgramiv, void, (int, int, int *)) \
    F(glGetString, const char *, (int)) F(glLinkProgram, void, (int)) \
    F(glReadPixels, void, (int, int, int, int, int, int, void *)) \
    F(glShaderSource, void, (int, int, const char *const *, const int *)) \
    F(glTexImage2D, void, (int, int, int, int, int, int, int, int, const void *)) \
    F(glTexParameteri, void, (int, int, int)) \
    F(glTexSubImage2D, void, (int, int, int, int, int, int, int, int, const void *)) \
    F(glUseProgram, void, (int)) \
    F(glVertexAttribPointer, void, (int, int, int, unsigned char, int, const void *)) \
    F(glViewport, void, (int, int, int, int))
#define DECLARE(name, result, parameters) static result (GL_CALL *name) parameters;
#define LOAD(name, result, parameters) if (!(name = (result (GL_CALL *) parameters)look_up(#name))) give_up(#name);
FUNCTIONS(DECLARE)

static void give_up(const char *what) {
    fprintf(stderr, "cannot run the test here, for want of %s\n", what);
    exit(2);
}

#define look_up eglGetProcAddress
static EGLDisplay display;
static EGLSurface surface;
static EGLContext contexts[1];

static void make_current(int context) {
    if (!eglMakeCurrent(display, surface, surface, contexts[context])) give_up("eglMakeCurrent");
}

static void open_context(int device) {
    EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_NONE};
    EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE}, count = 0;
    EGLDeviceEXT devices[64];
    EGLConfig config;
    PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)look_up("eglQueryDevicesEXT");
    /* ANGLE on Vulkan: the system's driver, or SwiftShader. */
    EGLAttrib backends[][5] = { {0x3203, 0x3450, 0x348F, 0x31DD, EGL_NONE}, {0x3203, 0x3450, 0x3209, 0x3487, EGL_NONE} };
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    int angle = extensions && strstr(extensions, "EGL_ANGLE_platform_angle");
    if (angle)
        display = eglGetPlatformDisplay(0x3202, NULL, backends[device > 0]);
    else if (query && query(64, devices, &count) && count > 0)
        display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[device > 0 && device < count ? device : 0], NULL);
    else
        display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API)) give_up("eglInitialize");
    if (!eglChooseConfig(display, wanted, &config, 1, &count) || !count) give_up("eglChooseConfig");
    for (int version = 32; version >= 30 && !contexts[0]; version--) {
        EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION, version % 10, EGL_NONE};
        contexts[0] = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
    }
    surface = eglCreatePbufferSurface(display, config, size);
    make_current(0);
}

/* The data of the upload under way. */
static unsigned char *source;
static size_t source_size;

/* A copy with an unreadable page behind it, so that reading too far is a crash. `odd` asks for an odd address. */
static const void *client(const void *data, size_t size, int odd) {
    size_t page = 65536, room = (size / page + 1) * page;
    unsigned char *start = mmap(NULL, room + page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (start == MAP_FAILED || mprotect(start, room, PROT_READ | PROT_WRITE)) give_up("memory");
    source_size = size;
    return source = memcpy(start + room - size - (odd && size % 2 == 0), data, size);
}

/* The data is the application's again as soon as the upload returns. */
static const void *overwrite_source(void) {
    for (size_t i = 0; i < source_size; i++) source[i] = ~source[i];
    return source;
}

static const char *const shaders[] = {
    "#version 300 es\n"
    "in vec2 position;\n"
    "in vec4 a, b;\n"
    "flat out vec4 va, vb;\n"
    "void main() { va = a; vb = b; gl_Position = vec4(position, 0.0, 1.0); }\n",
    "#version 300 es\n"
    "precision highp float;\n"
    "precision highp int;\n"
    "uniform highp sampler2D image;\n"
    "flat in vec4 va, vb;\n"
    "out highp uvec4 bits;\n"
    "void main() {\n"
    "    ivec3 p = ivec3(ivec2(gl_FragCoord.xy) + ivec2(va.xy), int(va.z));\n"
    "    int level = int(va.w);\n"
    "    highp vec4 t = texelFetch(image, p.xy, level);\n"
    "    bits = floatBitsToUint(t);\n"
    "    if (vb.w > 0.5) discard;\n"
    "}\n",
};

/* Two triangles that make the shader fetch texel (0, 0, 0) of level 1. */
static const float vertices[6][10] = {
    {-1, -1, 0, 0, 0, 1, 2, 0, 0, 0},
    {-0.9921875, -1, 0, 0, 0, 1, 2, 0, 0, 0},
    {-1, -0.9980469, 0, 0, 0, 1, 2, 0, 0, 0},
    {-1, -0.9980469, 0, 0, 0, 1, 2, 0, 0, 0},
    {-0.9921875, -1, 0, 0, 0, 1, 2, 0, 0, 0},
    {-0.9921875, -0.9980469, 0, 0, 0, 1, 2, 0, 0, 0},
};

/* Sets up a draw that copies a texel, at full precision, into the framebuffer `target`. */
static unsigned target;
static void prepare_sampling(void) {
    unsigned program = glCreateProgram(), colour, buffer, array;
    int linked = 0;
    for (int i = 0; i < 2; i++) {
        unsigned shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &shaders[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STREAM_DRAW);
    glBindAttribLocation(program, 0, "position");
    glVertexAttribPointer(0, 2, GL_FLOAT, 0, sizeof vertices[0], (void *)0);
    glEnableVertexAttribArray(0);
    glBindAttribLocation(program, 1, "a");
    glVertexAttribPointer(1, 4, GL_FLOAT, 0, sizeof vertices[0], (void *)8);
    glEnableVertexAttribArray(1);
    glBindAttribLocation(program, 2, "b");
    glVertexAttribPointer(2, 4, GL_FLOAT, 0, sizeof vertices[0], (void *)24);
    glEnableVertexAttribArray(2);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) give_up("a sampling shader");
    glUseProgram(program);
    glGenTextures(1, &colour);
    glBindTexture(GL_TEXTURE_2D, colour);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, 4, 4, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour, 0);
    glViewport(0, 0, 256, 1024);
    glDisable(GL_DITHER);
}

static const unsigned char data1[] = {
    0xdd, 0x48, 0x50, 0xd2, 0x63, 0x01, 0xf9, 0x0e, 0x6d, 0x52, 0xf6, 0x81, 0x4b, 0xc3, 0xc5, 0x68
};
static const unsigned char data2[] = {
    0x72, 0x2d, 0xa2, 0xa2, 0x62, 0x3b, 0x9b, 0x2b, 0xdc, 0x06, 0x02, 0x2c, 0x35, 0x16, 0xbd, 0x3e, 0xa8, 0xfe, 0x9d,
    0x25, 0x1c, 0xe7, 0x7c, 0x08, 0x4e, 0xb4, 0xc6, 0x8d, 0x2f, 0xd4, 0x98, 0xa8, 0xf7, 0x8b, 0x27, 0xc9, 0xc0, 0x9c,
    0x8c, 0xc3, 0x47, 0x95, 0x98, 0xf4, 0xd1, 0xfa, 0x02, 0xb0, 0x37, 0xfb, 0xe4, 0xc8, 0x6a, 0x1c, 0x29, 0x5b, 0x7e,
    0x2f, 0x87, 0x81, 0x92, 0xc1, 0xcf, 0x04, 0x86, 0x19, 0x88, 0xba, 0x19, 0xf3, 0xa5, 0x7d, 0x18, 0x60, 0x7e, 0x27,
    0xcc, 0x80, 0x5f, 0x91
};
static const unsigned char data3[] = {
    0xbc, 0x26, 0x32, 0x87, 0x9f, 0xb8, 0xdf, 0x69, 0x3e, 0x5c, 0xea, 0x06, 0x1f, 0xba, 0xf9, 0x9b
};

/* Returns whether the driver behaves. */
static int test(void) {
    unsigned texture;
    prepare_sampling();

    /* Set-up. */
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, client(data1, sizeof data1, 0));
    overwrite_source();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 5, 0, GL_RGBA, GL_UNSIGNED_BYTE, client(data2, sizeof data2, 0));
    overwrite_source();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    glBindTexture(GL_TEXTURE_2D, texture);

    /* The upload under test. */
    glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, client(data3, sizeof data3, 0));
    overwrite_source();

    glBindTexture(GL_TEXTURE_2D, 0);
    glBindTexture(GL_TEXTURE_2D, texture);
    glDrawArrays(GL_TRIANGLES, 0, 6); /* Samples the texture. */

    /* Channel 0 of texel (0, 0, 0) of level 1, by sampling. */
    void *pixels = calloc(1, 16);
    glReadPixels(0, 0, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pixels);
    double got = ((const float *)pixels)[0];
    double low = 0.7354899011764706, high = 0.7390199027450981;
    printf("expected %.10g to %.10g, got %.10g\n", low, high, got);
    return low <= got && got <= high;
}

int main(int argc, char **argv) {
    open_context(argc > 1 ? atoi(argv[1]) : 0);
    FUNCTIONS(LOAD)
    printf("%s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    fflush(stdout);
    int right = test();
    puts(right ? "PASS" : "FAIL");
    return !right;
}
