// A program that was compiled with the first header, whose structs were smaller. So it declares its own.

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t size, rate, max_voices, max_virtual, queue;
    float buffer_seconds;
    uint64_t seed;
    bool has_seed, hot_reload;
} Settings;

typedef struct {
    uint32_t size;
    float gain, pan, pitch;
    double at;
    uint64_t seed;
    const char *bus;
    const void *values;
    size_t value_count;
    float position[3];
    bool has_position, has_seed;
} Play;

typedef struct {
    uint64_t id;
} Handle;

Settings patchcue_default_settings(void);
Play patchcue_default_play(void);
int patchcue_create(const Settings *settings, Handle *audio);
int patchcue_load(Handle audio, const char *folder);
int patchcue_play(Handle audio, const char *cue, const Play *play, Handle *voice);
int patchcue_fill(Handle audio, float *samples, size_t frames, uint32_t channels);
int patchcue_destroy(Handle audio);

// The padding after a struct's last field may hold anything.
#define SOIL_AFTER(options, last) memset(&options.last + 1, 0xff, (char *)(&options + 1) - (char *)(&options.last + 1))

void test_first_layouts(void) {
    Settings settings = patchcue_default_settings();
    Play play = patchcue_default_play();
    assert(settings.size <= sizeof settings && play.size <= sizeof play);
    assert(settings.rate == 48000 && settings.hot_reload && play.gain == 1);
    settings.hot_reload = false;
    play.pan = 1;
    SOIL_AFTER(settings, hot_reload);
    SOIL_AFTER(play, has_seed);

    enum { FRAMES = 4800 };
    static float samples[FRAMES][2];
    Handle audio;
    assert(patchcue_create(&settings, &audio) == 0 && patchcue_load(audio, "bindings/rig/sounds") == 0);
    assert(patchcue_play(audio, "motor", &play, NULL) == 0 && patchcue_fill(audio, *samples, FRAMES, 2) == 0);
    assert(patchcue_destroy(audio) == 0);
    float left = 0, right = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        left += samples[frame][0] * samples[frame][0];
        right += samples[frame][1] * samples[frame][1];
    }
    assert(right > 10 * left);
}
