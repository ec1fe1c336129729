// Sounds for the script to compare with what `patchcue` renders.

#include "check.h"

static void write_take(PatchcueAudio audio, const char *folder, const char *name, double seconds) {
    FILE *file = open_take(folder, name);
    float samples[2 * FRAMES];
    for (int frame = 0; frame < seconds * 48000; frame += FRAMES) {
        OK(patchcue_fill(audio, samples, FRAMES, 2));
        CHECK(fwrite(samples, sizeof samples, 1, file) == 1);
    }
    CHECK(fclose(file) == 0);
    OK(patchcue_destroy(audio));
}

static PatchcueAudio heal(void) {
    PatchcueAudio audio;
    OK(patchcue_create(NULL, &audio));
    OK(patchcue_load(audio, "patches/pickup"));
    PatchcuePlay play = patchcue_default_play();
    play.has_seed = true;
    play.seed = 7;
    OK(patchcue_play(audio, "heal", &play, NULL));
    return audio;
}

static PatchcueAudio built_by_path(const char *path) {
    PatchcueAudio audio;
    OK(patchcue_create(NULL, &audio));
    OK(patchcue_load(audio, path));
    return audio;
}

static PatchcueAudio built_in_memory(const char *path) {
    static char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    CHECK(fclose(file) == 0);
    PatchcueAudio audio;
    OK(patchcue_create(NULL, &audio));
    FAILS(patchcue_load_files(audio, "rig", &(PatchcueFile){"rig.cues", bytes, size / 2}, 1), FILES, "build it again");
    OK(patchcue_load_files(audio, "rig", &(PatchcueFile){"rig.cues", bytes, size}, 1));
    return audio;
}

static PatchcueAudio every_call(PatchcueAudio audio) {
    PatchcueVoice a, b, c;
    PatchcuePlay play = patchcue_default_play();
    play.has_seed = true;

    PatchcuePlay first = play;
    first.values = &(PatchcueValue){.param = "hertz", .number = 330};
    first.value_count = 1;
    first.at = 0.05, first.gain = 0.9f, first.pan = -0.3f, first.pitch = 2, first.seed = 7;
    OK(patchcue_play(audio, "motor", &first, &a));
    OK(patchcue_voice_set(a, "hertz", 440, 0.1));
    OK(patchcue_voice_glide(a, "hertz", 110, 0.1f, 0.2));
    OK(patchcue_voice_glide_to(a, "fast", 0.05f, 0.35));
    OK(patchcue_voice_trigger(a, "knock", 0.8f, 0.45));
    OK(patchcue_voice_choose(a, "größe", "large", 0.5));
    OK(patchcue_voice_set_gain(a, 0.5f, 0.6));
    OK(patchcue_voice_fade(a, 1, 0.05f, 0.7));
    OK(patchcue_voice_set_pan(a, 0.6f, 0.8));
    OK(patchcue_voice_set_pitch(a, -3, 0.85));
    OK(patchcue_voice_set_paused(a, true, 0.9));
    OK(patchcue_voice_set_paused(a, false, 1.0));
    OK(patchcue_set_snapshot(audio, "quiet", 1.05));
    OK(patchcue_set_snapshot(audio, NULL, 1.15));
    OK(patchcue_voice_release(a, 1.2));

    PatchcuePlay second = play;
    second.values = &(PatchcueValue){.param = "größe", .choice = "large"};
    second.value_count = 1;
    second.at = 1.3, second.bus = "music", second.seed = UINT64_MAX;
    second.has_position = true, second.position = (PatchcueVector){2, 0.5f, 1};
    second.has_velocity = true, second.velocity = (PatchcueVector){-20, 0, 0};
    OK(patchcue_play(audio, "motor", &second, &b));
    OK(patchcue_choose_global(audio, "größe", "small", 1.4));
    OK(patchcue_set_global(audio, "hertz", 500, 1.5));
    OK(patchcue_voice_set_position(b, (PatchcueVector){-1, 0.25f, 2}, 1.6));
    OK(patchcue_voice_set_velocity(b, (PatchcueVector){0, 0, 30}, 1.63));
    OK(patchcue_voice_jump_to(b, (PatchcueVector){1, 0, 3}, 1.66));
    OK(patchcue_set_listener(audio, (PatchcueVector){0.5f, 0, 1}, (PatchcueVector){0, 0.5f, 1}, 1.7));
    OK(patchcue_jump_listener(audio, (PatchcueVector){0, 0, 0.5f}, (PatchcueVector){1, 0, 0}, 1.73));
    OK(patchcue_set_listener_velocity(audio, (PatchcueVector){0, 0, 10}, 1.76));
    OK(patchcue_bus_set_gain(audio, "music", 1.5f, 1.8));
    OK(patchcue_bus_set_muted(audio, "music", true, 1.85));
    OK(patchcue_bus_set_muted(audio, "music", false, 1.9));
    OK(patchcue_bus_set_paused(audio, "music", true, 2.0));
    OK(patchcue_bus_set_paused(audio, "music", false, 2.05));
    OK(patchcue_bus_set(audio, "music", "feedback", 0.7f, 2.07));
    OK(patchcue_bus_choose(audio, "music", "taps", "long", 2.08));

    play.at = 2.1, play.seed = 1;
    OK(patchcue_play(audio, "fast", &play, &c));
    OK(patchcue_voice_stop(c, 2.2));
    OK(patchcue_stop_all(audio, 2.3));
    OK(patchcue_bus_end_tails(audio, "master", 2.35));
    return audio;
}

void write_takes(const char *folder) {
    write_take(heal(), folder, "heal", 1);
    write_take(every_call(loaded_audio()), folder, "every_call", 2.5);
    char bank[4096];
    snprintf(bank, sizeof bank, "%s/rig.cues", folder);
    write_take(every_call(built_by_path(bank)), folder, "built_by_path", 2.5);
    write_take(every_call(built_in_memory(bank)), folder, "built_in_memory", 2.5);
}
