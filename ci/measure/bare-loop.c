/* The calls of one texgauge timing, in a bare loop. Prints nanoseconds for call, complete and usable.
 * Usage: bare-loop es2|gl SIDE POOL_BYTES. ES 2.0 uploads RGBA bytes, and GL uploads BC7 by direct state access. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define LOAD(name) __typeof__(name) *name = (__typeof__(name))eglGetProcAddress(#name)
#define FUNCTION(name) ((__typeof__(name) *)eglGetProcAddress(#name))

enum { SAMPLES = 11 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "bare-loop: %s\n", what);
        exit(2);
    }
}

static void open_context(int es) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API), "no EGL");
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, es ? 2 : 4, EGL_CONTEXT_MINOR_VERSION, es ? 0 : 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "no context");
}

static GLuint new_texture(void) {
    GLuint texture;
    FUNCTION(glGenTextures)(1, &texture);
    FUNCTION(glBindTexture)(GL_TEXTURE_2D, texture);
    FUNCTION(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    FUNCTION(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

/* Leaves two triangles ready that sample one texel into one pixel. Target, vertices and shaders are like texgauge's. */
static void prepare_draw(int es) {
    static const char *const sources[2][2] = {
        {"#version 330\nin vec2 p; in vec4 a, b; flat out vec4 va, vb;"
         "void main() { va = a; vb = b; gl_Position = vec4(p, 0, 1); }",
         "#version 330\nuniform sampler2D t; flat in vec4 va, vb; out uvec4 c;"
         "void main() { c = floatBitsToUint(texelFetch(t, ivec2(gl_FragCoord.xy) + ivec2(va.xy), int(va.w)));"
         "if (vb.w > 0.5) discard; }"},
        {"attribute vec2 p; attribute vec4 a, b; varying vec4 va, vb;"
         "void main() { va = a; vb = b; gl_Position = vec4(p, 0, 1); }",
         "precision highp float; uniform sampler2D t; varying vec4 va, vb;"
         "void main() { gl_FragColor = texture2D(t, vec2(floor(va.x) * vb.x + vb.y, va.y), va.w);"
         "if (vb.w > 0.5) discard; }"},
    };
    const float x = 2.0f / 256 - 1, y = 2.0f / 1024 - 1;
    const float corners[6][10] = {{-1, -1}, {x, -1}, {-1, y}, {-1, y}, {x, -1}, {x, y}};
    GLuint target = new_texture(), program = FUNCTION(glCreateProgram)(), name;
    FUNCTION(glTexImage2D)(GL_TEXTURE_2D, 0, es ? GL_RGBA : GL_RGBA32UI, 256, 1024, 0, es ? GL_RGBA : GL_RGBA_INTEGER,
                           es ? GL_UNSIGNED_BYTE : GL_UNSIGNED_INT, NULL);
    FUNCTION(glGenFramebuffers)(1, &name);
    FUNCTION(glBindFramebuffer)(GL_FRAMEBUFFER, name);
    FUNCTION(glFramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
    FUNCTION(glViewport)(0, 0, 256, 1024);
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = FUNCTION(glCreateShader)(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        FUNCTION(glShaderSource)(shader, 1, &sources[es][stage], NULL);
        FUNCTION(glCompileShader)(shader);
        FUNCTION(glAttachShader)(program, shader);
    }
    for (int index = 0; index < 3; index++)
        FUNCTION(glBindAttribLocation)(program, index, (const char *[]){"p", "a", "b"}[index]);
    FUNCTION(glLinkProgram)(program);
    FUNCTION(glUseProgram)(program);
    if (!es) {
        FUNCTION(glGenVertexArrays)(1, &name);
        FUNCTION(glBindVertexArray)(name);
    }
    FUNCTION(glGenBuffers)(1, &name);
    FUNCTION(glBindBuffer)(GL_ARRAY_BUFFER, name);
    FUNCTION(glBufferData)(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    for (size_t index = 0, offset = 0; index < 3; offset += index++ ? 16 : 8) {
        FUNCTION(glEnableVertexAttribArray)(index);
        FUNCTION(glVertexAttribPointer)(index, index ? 4 : 2, GL_FLOAT, GL_FALSE, sizeof corners[0], (void *)offset);
    }
}

int main(int count, char **arguments) {
    require(count == 4, "usage: bare-loop es2|gl SIDE POOL_BYTES");
    const int es = !strcmp(arguments[1], "es2"), side = atoi(arguments[2]);
    const size_t bytes = (size_t)side * side * (es ? 4 : 1), pool_bytes = atol(arguments[3]);
    open_context(es);
    prepare_draw(es);
    const GLuint texture = new_texture();
    if (es)
        FUNCTION(glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    else
        FUNCTION(glTexStorage2D)(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGBA_BPTC_UNORM, side, side);
    char *pool = mmap(NULL, pool_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(pool != MAP_FAILED && bytes <= pool_bytes, "no room for the pool");
    madvise(pool, pool_bytes, MADV_HUGEPAGE);
    memset(pool, 0x40, pool_bytes); /* In BC7, a block of mode 6. */

    LOAD(glTexSubImage2D);
    LOAD(glCompressedTextureSubImage2D);
    LOAD(glDrawArrays);
    LOAD(glFinish);
    const int laps = side < 256 ? 16 : 2;
    double means[3][SAMPLES] = {{0}};
    size_t next = 0;
    for (int lap = -16; lap < SAMPLES * laps; lap++) {
        const char *data = pool + (next + bytes > pool_bytes ? next = 0 : next);
        next += bytes;
        const double start = now();
        if (es)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, data);
        else
            glCompressedTextureSubImage2D(texture, 0, 0, 0, side, side, GL_COMPRESSED_RGBA_BPTC_UNORM, bytes, data);
        const double call = now();
        const double complete = lap & 1 ? (glFinish(), now()) : 0;
        glDrawArrays(GL_TRIANGLES, 0, 6);
        glFinish();
        const double usable = now();
        if (lap >= 0) {
            means[0][lap / laps] += (call - start) / laps;
            means[lap & 1 ? 1 : 2][lap / laps] += ((lap & 1 ? complete : usable) - start) / (laps / 2);
        }
    }
    require(FUNCTION(glGetError)() == GL_NO_ERROR, "GL raised an error");
    for (int phase = 0; phase < 3; phase++) {
        qsort(means[phase], SAMPLES, sizeof(double), ascending);
        printf("%.1f%c", means[phase][SAMPLES / 2], phase < 2 ? ' ' : '\n');
    }
}
