// Plays the voices of one Faust program, panned and mixed to stereo. `src/race/program.rs` gives the
// arguments and the output.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

struct dsp {};
struct Meta {
    void declare(const char*, const char*) {}
};
// A sound has one control.
struct UI {
    float variation;
    void openVerticalBox(const char*) {}
    void closeBox() {}
    void declare(float*, const char*, const char*) {}
    void addNumEntry(const char*, float* zone, float, float, float, float) { *zone = variation; }
};

#include "sound.h"

constexpr int RATE = 48000, BLOCK = 256;

struct Voice {
    int start;
    float left, right;
    mydsp* sound;
};

static double cpu_seconds() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int count, char** args) {
    const int warm = atoi(args[1]), timed = atoi(args[2]);
    mydsp::classInit(RATE);
    std::vector<Voice> voices;
    for (int i = 3; i + 3 < count; i += 4) {
        Voice voice{atoi(args[i]), strtof(args[i + 1], nullptr), strtof(args[i + 2], nullptr), new mydsp};
        UI ui{strtof(args[i + 3], nullptr)};
        voice.sound->instanceInit(RATE);
        voice.sound->buildUserInterface(&ui);
        voices.push_back(voice);
    }

    std::vector<float> out(2 * (warm + timed));
    alignas(64) static float sides[2][BLOCK], mix[2][BLOCK];
    float* outputs[] = {sides[0], sides[1]};
    double began = 0;
    for (int frame = 0; frame < warm + timed; frame += BLOCK) {
        if (frame == warm) began = cpu_seconds();
        memset(mix, 0, sizeof mix);
        for (const Voice& voice : voices) {
            if (voice.start > frame) continue;
            voice.sound->compute(BLOCK, nullptr, outputs);
            const int last = voice.sound->getNumOutputs() - 1;
            const float left = voice.left, right = voice.right;
            for (int i = 0; i < BLOCK; i++) {
                mix[0][i] += sides[0][i] * left;
                mix[1][i] += sides[last][i] * right;
            }
        }
        for (int i = 0; i < BLOCK; i++) {
            out[2 * (frame + i)] = mix[0][i];
            out[2 * (frame + i) + 1] = mix[1][i];
        }
    }
    const float seconds = cpu_seconds() - began;
    fwrite(&seconds, sizeof(float), 1, stdout);
    fwrite(&out[2 * warm], sizeof(float), 2 * timed, stdout);
}
