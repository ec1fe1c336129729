// Plays one cue on the default device, or on another: play FOLDER CUE [DEVICE]

#include <stdio.h>
#include <threads.h>

#include "patchcue.h"

static void print(void *label, const char *text) {
    printf("%s: %s\n", (const char *)label, text);
}

static void print_device(void *unused, const PatchcueDevice *device) {
    (void)unused;
    printf("  %s: %s%s\n", device->id, device->name, device->is_default ? " (default)" : "");
}

static void wait_a_moment(void) {
    thrd_sleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

int main(int count, char **arguments) {
    if (count != 3 && count != 4) {
        fprintf(stderr, "usage: play FOLDER CUE [DEVICE]\n");
        patchcue_each_device(print_device, NULL);
        return 2;
    }
    PatchcueAudio audio;
    PatchcueVoice voice;
    if (patchcue_start(NULL, &audio) || patchcue_set_device(audio, arguments[3]) ||
        patchcue_load(audio, arguments[1]) || patchcue_play(audio, arguments[2], NULL, &voice)) {
        fprintf(stderr, "%s\n", patchcue_error());
        return 1;
    }
    patchcue_output(audio, print, patchcue_has_device(audio) ? "playing on" : "silent");
    patchcue_voice_release(voice, patchcue_now(audio) + 2);
    while (patchcue_voice_state(voice) != PATCHCUE_STATE_ENDED) {
        wait_a_moment();
    }
    // The device still holds the last of it.
    wait_a_moment();
    patchcue_destroy(audio);
    return 0;
}
