// Recordings, music, space and events.

#include <math.h>

#include "check.h"

enum { TENTH = 4800, LOG = 2048 };

static const PatchcueVector EAST = {1, 0, 0}, UP = {0, 1, 0}, SOUTH = {0, 0, 1};

// Writes to `take`, unless that is null.
static void pull(PatchcueAudio audio, int tenths, FILE *take) {
    static float samples[2 * TENTH];
    while (tenths--) {
        OK(patchcue_read_ahead(audio));
        OK(patchcue_fill(audio, samples, TENTH, 2));
        CHECK(take == NULL || fwrite(samples, sizeof samples, 1, take) == 1);
    }
}

static PatchcueAudio music_audio(const char *folder) {
    char path[4096];
    snprintf(path, sizeof path, "%s/music", folder);
    PatchcueAudio audio = pulled_audio();
    OK(patchcue_load(audio, path));
    return audio;
}

void write_music_take(PatchcueAudio audio, const char *folder, const char *name) {
    FILE *take = open_take(folder, name);
    PatchcueVoice calm, radio, battle;
    OK(patchcue_set_speakers(audio, PATCHCUE_SPEAKERS_HEADPHONES));
    OK(patchcue_set_listener_pose(audio, (PatchcueVector){0, 0, 0}, SOUTH, EAST, UP, 0.02));

    PatchcuePlay play = patchcue_default_play();
    play.at = 0.05, play.from = 0.25, play.is_looping = true, play.fade_in = 0.05f;
    play.has_tempo = true, play.tempo = (PatchcueTempo){240, 4, 0.25};
    OK(patchcue_play(audio, "songs/calm", &play, &calm));

    play = patchcue_default_play();
    play.at = 0.1, play.input = "line", play.facing = (PatchcueVector){-1, 0, 0}, play.occlusion = 0.3f;
    play.has_position = true, play.position = (PatchcueVector){-2, 1, 1};
    play.sends = &(PatchcueSend){"hall", 0.5f}, play.send_count = 1;
    OK(patchcue_play(audio, "radio", &play, &radio));
    OK(patchcue_voice_set_facing(radio, EAST, 0.25));
    OK(patchcue_voice_set_occlusion(radio, 0.1f, 0.35));
    OK(patchcue_voice_set_send(radio, "hall", 1, 0.45));
    OK(patchcue_voice_set_bus(radio, "talk", 0.55));
    OK(patchcue_voice_seek(radio, 0.2, 0.7));
    OK(patchcue_jump_listener_pose(audio, (PatchcueVector){0, 0, 2}, EAST, UP, SOUTH, 0.85));
    OK(patchcue_blend(audio, "quiet", 0.5f, 0.9));
    pull(audio, 6, take);

    PatchcuePlay knock = patchcue_default_play();
    knock.at = PATCHCUE_NEXT_BEAT;
    OK(patchcue_play(audio, "knock", &knock, NULL));
    OK(patchcue_voice_set_gain(calm, 0.6f, patchcue_next_beats(2)));
    OK(patchcue_bus_set_gain(audio, "talk", 2, PATCHCUE_NEXT_BAR));
    play = patchcue_default_play();
    play.at = PATCHCUE_NEXT_BAR, play.not_before = 1.2, play.crossfade_from = calm, play.fade_in = 0.2f;
    OK(patchcue_play(audio, "songs/battle", &play, &battle));
    OK(patchcue_set_tempo(audio, (PatchcueTempo){200, 2, 0}, 2.3));
    OK(patchcue_bus_set_tempo(audio, "talk", (PatchcueTempo){300, 1, 0}, 2.7));
    pull(audio, 18, take);

    OK(patchcue_voice_fade_out(battle, 0.3f, PATCHCUE_NEXT_BEAT));
    pull(audio, 4, take);
    knock.at = PATCHCUE_NEXT_BAR;
    OK(patchcue_play(audio, "knock", &knock, NULL));
    pull(audio, 4, take);
    CHECK(fclose(take) == 0);
    OK(patchcue_destroy(audio));
}

static void log_marker(void *log, const char *name, double seconds) {
    size_t used = strlen(log);
    snprintf((char *)log + used, LOG - used, "%s@%g;", name, seconds);
}

static void recordings_are_described(const char *folder) {
    PatchcueAudio audio = music_audio(folder);
    PatchcueRecordingInfo info;
    OK(patchcue_recording_info(audio, "songs/calm", &info));
    CHECK(info.length == 1.5 && info.loop_start == 0.25 && info.loop_end == 1.25);
    CHECK(info.rate == 48000 && info.channels == 2);
    char log[LOG] = "";
    OK(patchcue_each_marker(audio, "line", log_marker, log));
    CHECK(strcmp(log, "Hello@0.1;größe@0.5;") == 0);

    PatchcuePlay play = patchcue_default_play();
    play.from = 2;
    PatchcueVoice song;
    OK(patchcue_play(audio, "songs/battle", &play, &song));
    pull(audio, 3, NULL);
    CHECK(patchcue_voice_length(song) == 6 && fabs(patchcue_voice_playhead(song) - 2.3) < 0.02);
    OK(patchcue_voice_stop(song, PATCHCUE_NOW));
    pull(audio, 1, NULL);
    CHECK(patchcue_voice_length(song) == -1 && patchcue_voice_playhead(song) == -1);
    OK(patchcue_destroy(audio));
}

typedef struct {
    PatchcueVoice line, knock;
    char text[LOG];
} Log;

static void log_event(void *user, const PatchcueEvent *event) {
    Log *log = user;
    const char *kinds[] = {"ended", "beat", "marker", "trigger"};
    const char *who = event->voice.id == log->line.id ? "line" : event->voice.id == log->knock.id ? "knock" : "-";
    size_t used = strlen(log->text);
    snprintf(log->text + used, LOG - used, "%s %s `%s` %d:%u %g %d at %.1f;", kinds[event->kind], who, event->name,
             (int)event->bar, event->beat, event->velocity, (int)event->ending, event->time);
}

static void events_name_the_games_own_voices(const char *folder) {
    PatchcueAudio audio = music_audio(folder);
    Log log = {0};
    CHECK(isnan(patchcue_beat(audio)));
    PatchcuePlay play = patchcue_default_play();
    play.at = 0.1;
    OK(patchcue_play(audio, "line", &play, &log.line));
    OK(patchcue_voice_stop(log.line, 0.8));
    play.at = 0.3;
    OK(patchcue_play(audio, "knock", &play, &log.knock));
    OK(patchcue_set_tempo(audio, (PatchcueTempo){150, 2, 0}, 0.1));
    pull(audio, 10, NULL);
    CHECK(fabs(patchcue_beat(audio) - 2.25) < 0.05);

    // By now so many plays have come since that those two are forgotten.
    play.at = 100;
    for (int count = 0; count < 300; count++) {
        OK(patchcue_play(audio, "knock", &play, NULL));
    }
    OK(patchcue_each_event(audio, log_event, &log));
    const char *expected = "beat - `` 0:0 0 0 at 0.1;marker line `Hello` 0:0 0 0 at 0.2;"
                           "trigger knock `struck` 0:0 0.5 0 at 0.3;ended knock `knock` 0:0 0 0 at 0.4;"
                           "beat - `` 0:1 0 0 at 0.5;marker line `größe` 0:0 0 0 at 0.6;"
                           "ended line `line` 0:0 0 1 at 0.8;beat - `` 1:0 0 0 at 0.9;";
    check(strcmp(log.text, expected) == 0, log.text, __FILE__, __LINE__);
    OK(patchcue_destroy(audio));
}

static PatchcueVoice play_radio(PatchcueAudio audio, PatchcueVector position) {
    PatchcuePlay play = patchcue_default_play();
    play.input = "line", play.is_looping = true, play.bus = "talk";
    play.has_position = true, play.position = position;
    PatchcueVoice voice;
    OK(patchcue_play(audio, "radio", &play, &voice));
    return voice;
}

static void a_voice_says_why_it_is_unheard(const char *folder) {
    PatchcueAudio audio = music_audio(folder);
    PatchcueVoice near = play_radio(audio, EAST), far = play_radio(audio, (PatchcueVector){50, 0, 0});
    CHECK(patchcue_voice_why_unheard(near) == PATCHCUE_UNHEARD_WAITING);
    pull(audio, 1, NULL);
    CHECK(patchcue_voice_why_unheard(near) == PATCHCUE_UNHEARD_NONE);
    CHECK(patchcue_voice_why_unheard(far) == PATCHCUE_UNHEARD_TOO_FAR);
    OK(patchcue_bus_set_muted(audio, "talk", true, PATCHCUE_NOW));
    OK(patchcue_voice_stop(far, PATCHCUE_NOW));
    pull(audio, 1, NULL);
    CHECK(patchcue_voice_why_unheard(near) == PATCHCUE_UNHEARD_MUTED_BUS);
    CHECK(patchcue_voice_why_unheard(far) == PATCHCUE_UNHEARD_ENDED);
    OK(patchcue_destroy(audio));
}

static void what_is_ahead_comes_from_the_centre(const char *folder) {
    PatchcueAudio audio = music_audio(folder);
    OK(patchcue_set_speakers(audio, PATCHCUE_SPEAKERS_SURROUND51));
    CHECK(patchcue_speakers(audio) == PATCHCUE_SPEAKERS_SURROUND51);
    OK(patchcue_set_listener_pose(audio, (PatchcueVector){-1, 0, 0}, SOUTH, EAST, UP, PATCHCUE_NOW));
    play_radio(audio, EAST);
    pull(audio, 2, NULL);
    static float samples[6 * TENTH];
    OK(patchcue_fill(audio, samples, TENTH, 6));
    double centre = 0, others = 0;
    for (int at = 0; at < 6 * TENTH; at++) {
        *(at % 6 == 2 ? &centre : &others) += samples[at] * samples[at];
    }
    CHECK(centre > 1 && others < centre / 100);
    OK(patchcue_destroy(audio));
}

static void wrong_calls_say_why(const char *folder) {
    PatchcueAudio audio = music_audio(folder), other = music_audio(folder);
    PatchcueVoice knock;
    PatchcueRecordingInfo info;
    OK(patchcue_play(audio, "knock", NULL, &knock));
    FAILS(patchcue_voice_seek(knock, 1, PATCHCUE_NOW), INVALID, "no recording");
    FAILS(patchcue_voice_stop(knock, patchcue_next_beats(0)), INVALID, "from 0.01");
    FAILS(patchcue_voice_set_bus(knock, "tak", PATCHCUE_NOW), UNKNOWN, "did you mean `talk`");
    FAILS(patchcue_voice_set_send(knock, NULL, 1, PATCHCUE_NOW), INVALID, "`bus` is null");
    FAILS(patchcue_blend(audio, "quite", 1, PATCHCUE_NOW), UNKNOWN, "unknown snapshot");
    FAILS(patchcue_set_tempo(audio, (PatchcueTempo){120, 0, 0}, PATCHCUE_NOW), INVALID, "`beats`");
    FAILS(patchcue_set_speakers(audio, 9), INVALID, "`speakers` is 9");
    FAILS(patchcue_recording_info(audio, "knock", &info), INVALID, "not a recording");
    FAILS(patchcue_recording_info(audio, "line", NULL), INVALID, "`info` is null");
    FAILS(patchcue_each_event(audio, NULL, NULL), INVALID, "`callback` is null");
    FAILS(patchcue_each_device(NULL, NULL), INVALID, "`callback` is null");

    PatchcuePlay play = patchcue_default_play();
    play.crossfade_from = knock;
    FAILS(patchcue_play(other, "line", &play, NULL), INVALID, "another audio");
    play.is_looping = true;
    FAILS(patchcue_play(audio, "knock", &play, NULL), INVALID, "for a recording");
    play.input = "line";
    FAILS(patchcue_play(audio, "knock", &play, NULL), INVALID, "no `Input`");
    play.send_count = 1;
    FAILS(patchcue_play(audio, "radio", &play, NULL), INVALID, "`sends` is null");
    OK(patchcue_destroy(audio));
    OK(patchcue_destroy(other));

    PatchcueSettings settings = patchcue_default_settings();
    settings.budget = 70;
    FAILS(patchcue_create(&settings, &audio), INVALID, "budget");
    settings.budget = INFINITY, settings.speakers = PATCHCUE_SPEAKERS_SURROUND71;
    OK(patchcue_create(&settings, &audio));
    CHECK(patchcue_speakers(audio) == PATCHCUE_SPEAKERS_SURROUND71);
    OK(patchcue_destroy(audio));
}

void test_music(const char *folder) {
    write_music_take(music_audio(folder), folder, "music");
    recordings_are_described(folder);
    events_name_the_games_own_voices(folder);
    a_voice_says_why_it_is_unheard(folder);
    what_is_ahead_comes_from_the_centre(folder);
    wrong_calls_say_why(folder);
}
