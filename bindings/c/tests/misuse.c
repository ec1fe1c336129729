// Nulls, stale handles and wrong names give errors, and harm nothing.

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "check.h"

static void nulls_and_names(void) {
    PatchcueAudio audio = loaded_audio(), other;
    PatchcueVoice voice;
    OK(patchcue_play(audio, "motor", NULL, &voice));
    FAILS(patchcue_create(NULL, NULL), INVALID, "`audio` is null");
    FAILS(patchcue_load(audio, NULL), INVALID, "`folder` is null");
    FAILS(patchcue_load_files(audio, "pak", NULL, 1), INVALID, "`files` is null");
    FAILS(patchcue_load_files(audio, "pak", &(PatchcueFile){"a.ron", NULL, 9}, 1), INVALID, "`data` is null");
    FAILS(patchcue_play(audio, NULL, NULL, NULL), INVALID, "`cue` is null");
    FAILS(patchcue_play(audio, "\xff", NULL, NULL), INVALID, "`cue` is not UTF-8");
    FAILS(patchcue_play(audio, "motr", NULL, NULL), UNKNOWN, "did you mean `motor`");
    FAILS(patchcue_play(audio, "motor", &(PatchcuePlay){0}, NULL), INVALID, "patchcue_default_play");
    FAILS(patchcue_voice_set(voice, NULL, 1, PATCHCUE_NOW), INVALID, "`param` is null");
    FAILS(patchcue_voice_set(voice, "herz", 1, PATCHCUE_NOW), UNKNOWN, "did you mean `hertz`");
    FAILS(patchcue_stats(audio, NULL), INVALID, "`stats` is null");
    FAILS(patchcue_each_cue(audio, NULL, NULL), INVALID, "`callback` is null");
    FAILS(patchcue_each_param(audio, "motor", NULL, NULL), INVALID, "`callback` is null");
    CHECK(patchcue_bus_level(audio, "musik") == -1 && strstr(patchcue_error(), "`music`") != NULL);

    float samples[FRAMES];
    FAILS(patchcue_fill(audio, NULL, 1, 2), INVALID, "`samples` is null");
    FAILS(patchcue_fill(audio, samples, 1, 0), INVALID, "`channels` is 0");
    FAILS(patchcue_fill(audio, samples, SIZE_MAX, 2), INVALID, "impossible");
    OK(patchcue_fill(audio, NULL, 0, 2));
    OK(patchcue_voice_set_gain(voice, NAN, NAN));
    OK(patchcue_voice_stop(voice, INFINITY));
    OK(patchcue_fill(audio, samples, FRAMES, 1));
    CHECK(isfinite(samples[FRAMES - 1]) && patchcue_voice_level(voice) > 0.2f);

    PatchcueSettings settings = patchcue_default_settings();
    settings.rate = 100;
    FAILS(patchcue_create(&settings, &other), INVALID, "`rate` is 100");
    FAILS(patchcue_destroy(other), STALE, "never created");
    OK(patchcue_destroy(audio));
}

static void stale_handles(void) {
    PatchcueAudio old = loaded_audio();
    PatchcueVoice voice, new_voice;
    OK(patchcue_play(old, "motor", NULL, &voice));
    OK(patchcue_destroy(old));
    PatchcueAudio audio = loaded_audio();
    OK(patchcue_play(audio, "motor", NULL, &new_voice));

    float samples[2] = {1, 1};
    FAILS(patchcue_fill(old, samples, 1, 2), STALE, "destroyed");
    CHECK(samples[0] == 0 && samples[1] == 0);
    FAILS(patchcue_destroy(old), STALE, "destroyed");
    FAILS(patchcue_play(old, "motor", NULL, NULL), STALE, "destroyed");
    FAILS(patchcue_voice_stop(voice, PATCHCUE_NOW), STALE, "destroyed");
    FAILS(patchcue_destroy((PatchcueAudio){UINT64_MAX}), STALE, "destroyed");
    CHECK(patchcue_voice_state(voice) == PATCHCUE_STATE_ENDED);
    CHECK(patchcue_voice_state(new_voice) == PATCHCUE_STATE_WAITING);
    OK(patchcue_destroy(audio));
}

static atomic_bool has_filled;

static void *fill_until_stale(void *audio) {
    float samples[2 * FRAMES];
    PatchcueResult result;
    while ((result = patchcue_fill(*(PatchcueAudio *)audio, samples, FRAMES, 2)) == PATCHCUE_RESULT_OK) {
        has_filled = true;
        sched_yield();
    }
    CHECK(result == PATCHCUE_RESULT_STALE && has_filled);
    return NULL;
}

static void destroying_while_another_thread_fills(void) {
    PatchcueAudio audio = loaded_audio();
    OK(patchcue_play(audio, "motor", NULL, NULL));
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, fill_until_stale, &audio) == 0);
    while (!has_filled) {
        sched_yield();
    }
    OK(patchcue_destroy(audio));
    CHECK(pthread_join(thread, NULL) == 0);
}

void test_misuse(void) {
    nulls_and_names();
    stale_handles();
    destroying_while_another_thread_fills();
}
