#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "patchcue.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == PATCHCUE_RESULT_OK)
#define FAILS(call, code, words) \
    CHECK((call) == PATCHCUE_RESULT_##code && strstr(patchcue_error(), (words)) != NULL)

static inline void check(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, what, patchcue_error());
        exit(1);
    }
}

// The number of frames that most tests render at a time.
enum { FRAMES = 1000 };

static inline PatchcueAudio pulled_audio(void) {
    PatchcueSettings settings = patchcue_default_settings();
    settings.hot_reload = false;
    PatchcueAudio audio;
    OK(patchcue_create(&settings, &audio));
    return audio;
}

// An audio with the rig's sounds.
static inline PatchcueAudio loaded_audio(void) {
    PatchcueAudio audio = pulled_audio();
    OK(patchcue_load(audio, "bindings/rig/sounds"));
    return audio;
}

static inline FILE *open_take(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.raw", folder, name);
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL);
    return file;
}

void write_takes(const char *folder);
void test_calls(const char *folder);
void test_misuse(void);
void test_first_layouts(void);
// Makes the calls of the rig's music/scene.ron, and destroys the audio.
void write_music_take(PatchcueAudio audio, const char *folder, const char *name);
void test_music(const char *folder);
void test_link(void);
void test_readers(const char *folder);

#endif
