// What a host can load, list and read back.

#include "check.h"

enum { LIST = 512 };

static void append(void *list, const char *text) {
    size_t used = strlen(list);
    snprintf((char *)list + used, LIST - used, "%s;", text);
}

static void append_param(void *list, const PatchcueParam *param) {
    char text[128];
    snprintf(text, sizeof text, "%s=%g(%g..%g)", param->name, param->default_value, param->min, param->max);
    append(list, text);
    for (size_t choice = 0; choice < param->choice_count; choice++) {
        append(list, param->choices[choice]);
    }
}

static void run(PatchcueAudio audio, int blocks) {
    int16_t samples[FRAMES];
    while (blocks--) {
        OK(patchcue_fill_i16(audio, samples, FRAMES, 1));
    }
}

static void lists(void) {
    PatchcueAudio audio = loaded_audio();
    char list[LIST] = "";
    OK(patchcue_each_cue(audio, append, list));
    OK(patchcue_each_param(audio, "motor", append_param, list));
    OK(patchcue_each_trigger(audio, "motor", append, list));
    CHECK(strcmp(list, "fast;motor;parts/echo;parts/grit;hertz=220(55..880);größe=0(0..1);small;large;knock;") == 0);
    list[0] = 0;
    OK(patchcue_each_bus(audio, append, list));
    CHECK(strstr(list, "master;") == list && strstr(list, "music;") != NULL);
    OK(patchcue_unload(audio, "bindings/rig/sounds"));
    FAILS(patchcue_play(audio, "motor", NULL, NULL), UNKNOWN, "unknown cue `motor`");
    OK(patchcue_destroy(audio));
}

static void a_life(void) {
    PatchcueAudio audio = loaded_audio();
    PatchcuePlay play = patchcue_default_play();
    play.has_seed = true, play.seed = 99;
    PatchcueVoice voice;
    OK(patchcue_play(audio, "motor", &play, &voice));
    CHECK(patchcue_voice_state(voice) == PATCHCUE_STATE_WAITING && patchcue_voice_seed(voice) == 99);
    run(audio, 4);
    CHECK(patchcue_voice_state(voice) == PATCHCUE_STATE_PLAYING && patchcue_now(audio) >= 4000 / 48000.0);
    CHECK(patchcue_voice_level(voice) > 0.27f && patchcue_voice_level(voice) < 0.31f);
    CHECK(patchcue_bus_level(audio, "master") > 0.21f && patchcue_bus_level(audio, "master") < 0.25f);
    OK(patchcue_voice_set_paused(voice, true, PATCHCUE_NOW));
    run(audio, 2);
    CHECK(patchcue_voice_state(voice) == PATCHCUE_STATE_PAUSED);
    OK(patchcue_stop_all(audio, PATCHCUE_NOW));
    run(audio, 2);
    CHECK(patchcue_voice_state(voice) == PATCHCUE_STATE_ENDED);
    OK(patchcue_voice_set(voice, "hertz", 100, PATCHCUE_NOW));

    for (int count = 0; count < 4; count++) {
        OK(patchcue_play(audio, "motor", NULL, NULL));
    }
    FAILS(patchcue_play(audio, "motor", NULL, &voice), REFUSED, "limit");
    OK(patchcue_voice_stop(voice, PATCHCUE_NOW));
    run(audio, 1);
    PatchcueStats stats;
    OK(patchcue_stats(audio, &stats));
    CHECK(stats.voices == 4 && stats.voices_started == 5 && stats.voices_refused == 1 && stats.rate == 48000);
    char list[LIST] = "";
    OK(patchcue_each_notice(audio, append, list));
    CHECK(strstr(list, "motor at") != NULL && strstr(list, "refused") != NULL);
    OK(patchcue_destroy(audio));
}

static void files_in_memory(void) {
    const char *good = "Patch(version: 1, nodes: {\"a\": Noise()}, output: \"a\")";
    const char *bad = "Patch(version: 1,\nnodes: {\"a\": Nois()}, output: \"a\")";
    PatchcueFile files[] = {{"good.ron", good, strlen(good)}, {"bad.ron", bad, strlen(bad)}};
    PatchcueAudio audio;
    OK(patchcue_create(NULL, &audio));
    FAILS(patchcue_load_files(audio, "pak", files, 2), FILES, "pak/bad.ron:2");
    CHECK(strstr(patchcue_error(), "did you mean `Noise`") != NULL);
    OK(patchcue_play(audio, "good", NULL, NULL));
    OK(patchcue_unload_files(audio, "pak"));
    FAILS(patchcue_unload_files(audio, "pak"), UNKNOWN, "unknown bank");
    FAILS(patchcue_load(audio, "no/such"), FILES, "no such folder");
    OK(patchcue_destroy(audio));
}

static void a_recording_outlasts_a_failed_save(const char *folder) {
    PatchcueAudio audio = loaded_audio();
    OK(patchcue_start_recording(audio));
    OK(patchcue_play(audio, "motor", NULL, NULL));
    run(audio, 2);
    char path[4096], text[2048] = "";
    FAILS(patchcue_finish_recording(audio, "/dev/null/scene.ron"), FILES, "null/scene.ron");
    snprintf(path, sizeof path, "%s/scene.ron", folder);
    OK(patchcue_finish_recording(audio, path));
    FILE *file = fopen(path, "r");
    CHECK(file != NULL && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
    CHECK(strstr(text, "sounds/motor.ron") != NULL);
    OK(patchcue_destroy(audio));
}

void test_calls(const char *folder) {
    lists();
    a_life();
    files_in_memory();
    a_recording_outlasts_a_failed_save(folder);
}
