// Patchcue: procedural sound for games.
//
// - Any function can be called from any thread. Only the two `patchcue_fill` are for the audio thread.
// - Text is UTF-8 and ends in a zero. Nothing that is passed in is kept after the call, but a reader.
// - A pointer is null or valid. A null that is not allowed and a stale handle are errors.
// - After a result other than `PATCHCUE_RESULT_OK`, `patchcue_error` gives the message.
// - `at` is a time on the clock of `patchcue_now`, `PATCHCUE_NOW`, or a line of the tempo clock:
//   `PATCHCUE_NEXT_BEAT`, `PATCHCUE_NEXT_BAR` or `patchcue_next_beats`.

#ifndef PATCHCUE_H
#define PATCHCUE_H

// Generated from src/ by `UPDATE_DOCS=1 cargo test -p patchcue-c`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// These structs have grown. The number names their layout, so a program that was compiled with an
// earlier header goes on working with this library.
#define patchcue_default_settings patchcue_default_settings_2
#define patchcue_default_play patchcue_default_play_2

// In place of a time: as soon as can be. Such calls take no room in the queue, apart from plays,
// triggers, seeks, and changes of bus, send or tempo.
#define PATCHCUE_NOW 0.0

// In place of a time: the tempo clock's next beat, or now if there is no tempo.
#define PATCHCUE_NEXT_BEAT -1e300

// As `PATCHCUE_NEXT_BEAT`, for the first beat of the next bar.
#define PATCHCUE_NEXT_BAR -2e300

// What a call came to.
typedef enum PatchcueResult {
  // It was done.
  PATCHCUE_RESULT_OK = 0,
  // Files are missing or wrong. A load has still loaded the good ones.
  PATCHCUE_RESULT_FILES = 1,
  // No cue, parameter, choice, trigger, bus, snapshot or bank has that name.
  PATCHCUE_RESULT_UNKNOWN = 2,
  // There is no room for the call just now: a voice limit, a cooldown or a full queue.
  PATCHCUE_RESULT_REFUSED = 3,
  // An argument is null, or outside what the call takes.
  PATCHCUE_RESULT_INVALID = 4,
  // The handle's audio has been destroyed, or never was.
  PATCHCUE_RESULT_STALE = 5,
  // A bug in Patchcue was caught.
  PATCHCUE_RESULT_PANIC = 6,
} PatchcueResult;

// What has happened.
typedef enum PatchcueEventKind {
  // A play is over.
  PATCHCUE_EVENT_KIND_ENDED = 0,
  // The tempo clock has reached a beat.
  PATCHCUE_EVENT_KIND_BEAT = 1,
  // A recording has reached one of its markers.
  PATCHCUE_EVENT_KIND_MARKER = 2,
  // A patch's `Notify` node has fired.
  PATCHCUE_EVENT_KIND_TRIGGER = 3,
} PatchcueEventKind;

// How a play ended.
typedef enum PatchcueEnding {
  // It ran its course.
  PATCHCUE_ENDING_FINISHED = 0,
  // The game stopped it.
  PATCHCUE_ENDING_STOPPED = 1,
  // It gave its place to another.
  PATCHCUE_ENDING_STOLEN = 2,
  // It never started.
  PATCHCUE_ENDING_REFUSED = 3,
  // Its cue was unloaded.
  PATCHCUE_ENDING_UNLOADED = 4,
  // Its output was not finite, so it was silenced.
  PATCHCUE_ENDING_NOT_FINITE = 5,
} PatchcueEnding;

// What the sound is heard on. Channels are in WAV's order.
typedef enum PatchcueSpeakers {
  // Left and right.
  PATCHCUE_SPEAKERS_STEREO = 0,
  // Left and right, through a model of the head.
  PATCHCUE_SPEAKERS_HEADPHONES = 1,
  // Six channels.
  PATCHCUE_SPEAKERS_SURROUND51 = 2,
  // Eight channels.
  PATCHCUE_SPEAKERS_SURROUND71 = 3,
} PatchcueSpeakers;

// Why a play is not heard.
typedef enum PatchcueUnheard {
  // It is heard.
  PATCHCUE_UNHEARD_NONE = 0,
  // It is over.
  PATCHCUE_UNHEARD_ENDED = 1,
  // Its time has not come.
  PATCHCUE_UNHEARD_WAITING = 2,
  // It or its bus is paused.
  PATCHCUE_UNHEARD_PAUSED = 3,
  // Its gain is 0.
  PATCHCUE_UNHEARD_NO_GAIN = 4,
  // It is beyond its patch's `far`, or outside a cone that lets nothing through.
  PATCHCUE_UNHEARD_TOO_FAR = 5,
  // Its bus, or one on the way to the output, is muted or has no gain.
  PATCHCUE_UNHEARD_MUTED_BUS = 6,
  // Others of its cue fill the patch's `voices.limit`.
  PATCHCUE_UNHEARD_LIMIT = 7,
  // Others fill `max_voices`.
  PATCHCUE_UNHEARD_CAP = 8,
  // Louder voices take all of the `budget`.
  PATCHCUE_UNHEARD_BUDGET = 9,
  // Its recording has not come from the disk.
  PATCHCUE_UNHEARD_STARVED = 10,
} PatchcueUnheard;

// Where a play is in its life.
typedef enum PatchcueState {
  // It is over, for any reason.
  PATCHCUE_STATE_ENDED = 0,
  // It has not started yet.
  PATCHCUE_STATE_WAITING = 1,
  // It is being rendered.
  PATCHCUE_STATE_PLAYING = 2,
  // It or its bus is paused.
  PATCHCUE_STATE_PAUSED = 3,
  // It runs on unheard, and comes back when it matters again.
  PATCHCUE_STATE_VIRTUAL = 4,
} PatchcueState;

// What is fixed when an audio is made. Start from `patchcue_default_settings`.
typedef struct PatchcueSettings {
  // The size of this struct.
  uint32_t size;
  // Frames a second, from 8,000 to 768,000. With a device, that device's rate comes first.
  uint32_t rate;
  // How many voices are heard at once.
  uint32_t max_voices;
  // How many more may run on unheard.
  uint32_t max_virtual;
  // How many plays, triggers and scheduled calls may wait for their time.
  uint32_t queue;
  // How much audio the device holds, from 0 to 1 second.
  float buffer_seconds;
  // With `has_seed`, it makes the plays that have no seed of their own the same on every run.
  uint64_t seed;
  bool has_seed;
  // Whether the files of a folder are loaded again when they are saved.
  bool hot_reload;
  // One of `PatchcueSpeakers`.
  uint32_t speakers;
  // The share of real time that rendering may take before the least audible voices go virtual: from
  // 0.01 to 1, or `INFINITY`. 0 stands for 0.7 on a device, and for no limit when the host pulls.
  float budget;
} PatchcueSettings;

// A set of banks, voices and buses. Zero is never a live one.
typedef struct PatchcueAudio {
  uint64_t id;
} PatchcueAudio;

// The renderer's counts and readings.
typedef struct PatchcueStats {
  // Plays that got a voice.
  uint64_t voices_started;
  // Voices that gave their place to another.
  uint64_t voices_stolen;
  // Plays that got no voice.
  uint64_t voices_refused;
  // Times that a voice or a bus effect was silenced because its output was not finite.
  uint64_t faults;
  // Times that the device ran out of sound.
  uint64_t underruns;
  // Voices now, counting those that are virtual or fading out.
  uint32_t voices;
  // Those that are virtual now.
  uint32_t voices_virtual;
  // The most voices that there have been at once.
  uint32_t voices_peak;
  // The frames a second that it renders at.
  uint32_t rate;
  // The master limiter's gain: 1 unless the mix is too loud.
  float limiter_gain;
  // The share of the device's time that rendering has lately taken. 0 when the host pulls.
  float load;
} PatchcueStats;

// A patch, a preset, `mixer.ron` or an audio file, in memory.
typedef struct PatchcueFile {
  // Its path in its bank, such as `"pickup/heal.ron"`.
  const char *path;
  const void *data;
  size_t size;
} PatchcueFile;

// One play. It needs no freeing. A call on zero, or on one that has ended, does nothing.
typedef struct PatchcueVoice {
  uint64_t id;
} PatchcueVoice;

// Something in the sound that a game may act on. The fields that its kind has no use for are zero.
typedef struct PatchcueEvent {
  enum PatchcueEventKind kind;
  enum PatchcueEnding ending;
  // On the audio clock, which may be a few milliseconds ahead of what is heard.
  double time;
  // As `patchcue_play` gave it: compare their `id`.
  struct PatchcueVoice voice;
  // That of the marker, the `Notify` node or the cue that ended. For a beat it is empty.
  const char *name;
  // Bars, and the beats in each, count from 0.
  int64_t bar;
  uint32_t beat;
  // That of a trigger.
  float velocity;
} PatchcueEvent;

// As `PatchcueTextCallback`, for an event.
typedef void (*PatchcueEventCallback)(void *user, const struct PatchcueEvent *event);

// Takes a text that lasts until it returns. It may call any function, and must not throw.
typedef void (*PatchcueTextCallback)(void *user, const char *text);

// One of a cue's parameters.
typedef struct PatchcueParam {
  const char *name;
  // The names that it is set by, if it is a choice.
  const char *const *choices;
  size_t choice_count;
  float default_value;
  float min;
  float max;
} PatchcueParam;

// As `PatchcueTextCallback`, for a parameter.
typedef void (*PatchcueParamCallback)(void *user, const struct PatchcueParam *param);

// A place in metres, or a direction.
typedef struct PatchcueVector {
  float x;
  float y;
  float z;
} PatchcueVector;

// What an audio file's header says. Times are in seconds.
typedef struct PatchcueRecordingInfo {
  double length;
  // What repeats when it loops: all of it, unless the file has loop points.
  double loop_start;
  double loop_end;
  uint32_t rate;
  uint32_t channels;
} PatchcueRecordingInfo;

// As `PatchcueTextCallback`, for a marker's name and its time in its recording.
typedef void (*PatchcueMarkerCallback)(void *user, const char *name, double seconds);

// The pace of the tempo clock.
typedef struct PatchcueTempo {
  // Beats a minute, from 1 to 1,000.
  double bpm;
  // Beats in a bar, from 1 to 64.
  uint32_t beats;
  // The seconds that come before the first beat.
  double offset;
} PatchcueTempo;

// One of the system's outputs.
typedef struct PatchcueDevice {
  // What to choose it by, and to keep in the game's options.
  const char *id;
  const char *name;
  uint32_t channels;
  bool is_default;
} PatchcueDevice;

// As `PatchcueTextCallback`, for a device.
typedef void (*PatchcueDeviceCallback)(void *user, const struct PatchcueDevice *device);

// A parameter's value from the first frame of a play.
typedef struct PatchcueValue {
  const char *param;
  float number;
  // The name of a choice, in place of the number; or null.
  const char *choice;
} PatchcueValue;

// A bus that also gets a play, at a linear gain.
typedef struct PatchcueSend {
  const char *bus;
  float gain;
} PatchcueSend;

// How a play starts. Start from `patchcue_default_play`.
typedef struct PatchcuePlay {
  // The size of this struct.
  uint32_t size;
  // Linear, from 0 to 1,000.
  float gain;
  // From -1 for left to 1 for right.
  float pan;
  // Up to 24 semitones either way. As a tape's speed does, it changes times too.
  float pitch;
  double at;
  // With `has_seed`, the same seed gives the same sound.
  uint64_t seed;
  // A bus in place of the one that the patch names, or null.
  const char *bus;
  const struct PatchcueValue *values;
  size_t value_count;
  // With `has_position`, where it is in the world.
  struct PatchcueVector position;
  bool has_position;
  bool has_seed;
  bool has_velocity;
  // With `has_velocity`, its velocity in metres a second, for Doppler shift.
  struct PatchcueVector velocity;
  // The direction that it faces, for its patch's cone. With no length, it has no cone.
  struct PatchcueVector facing;
  // From 0 for a clear path to 1 for a thick wall.
  float occlusion;
  // Up to four.
  const struct PatchcueSend *sends;
  size_t send_count;
  // A recording that feeds the patch's `Input` node, or null.
  const char *input;
  // How many seconds into its recording it starts.
  double from;
  // Whether its recording repeats until it is released: by the file's loop points, or else whole.
  bool is_looping;
  bool has_tempo;
  // The seconds over which it fades in, at equal power.
  float fade_in;
  // A voice that fades out meanwhile and then ends, or zero.
  struct PatchcueVoice crossfade_from;
  // With `has_tempo`, the tempo clock follows this play from its start.
  struct PatchcueTempo tempo;
  // If `at` is a line of the tempo clock, it is the first from this time on.
  double not_before;
} PatchcuePlay;

// The game's way to read its files. Its functions are called from any thread but the audio thread,
// several at once for different files. They must not throw, nor call Patchcue.
typedef struct PatchcueReader {
  // Passed to each of them.
  void *user;
  // Opens a file by its path in the bank, and writes its size. Gives null if it cannot.
  // One path may be open several times at once.
  void *(*open)(void *user, const char *path, uint64_t *size);
  // Reads up to `count` bytes from `offset` on, and gives how many, or -1 for a failure.
  int64_t (*read)(void *user, void *file, uint64_t offset, uint8_t *bytes, size_t count);
  // Closes what `open` gave. It may be null.
  void (*close)(void *user, void *file);
  // Called once, when none of the others will be again, even if the load fails. It may be null.
  void (*release)(void *user);
} PatchcueReader;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The settings that null stands for.
struct PatchcueSettings patchcue_default_settings_2(void);

// Makes an audio with no device, from which the host pulls with `patchcue_fill`.
enum PatchcueResult patchcue_create(const struct PatchcueSettings *settings, struct PatchcueAudio *audio);

// Makes an audio that plays on the default device. With no device it runs silently until there is
// one, and `patchcue_output` says why.
enum PatchcueResult patchcue_start(const struct PatchcueSettings *settings, struct PatchcueAudio *audio);

// Ends an audio and all its voices. It waits for the calls that other threads are making on it.
enum PatchcueResult patchcue_destroy(struct PatchcueAudio audio);

// Fades out, lets go of the device and holds the clock, as when an app leaves the screen; or undoes
// that. It does nothing to an audio that the host pulls.
enum PatchcueResult patchcue_set_suspended(struct PatchcueAudio audio, bool is_suspended);

// The audio clock in seconds: the earliest time that a play made now can start. 0 if it is stale.
double patchcue_now(struct PatchcueAudio audio);

// Counts and readings, as of the last block.
enum PatchcueResult patchcue_stats(struct PatchcueAudio audio, struct PatchcueStats *stats);

// Loads every patch and audio file below a folder, each as a cue named by its path without its
// extension. Loading it again reloads what has changed. The path can also be that of a `.cues` file,
// which `patchcue build` writes.
enum PatchcueResult patchcue_load(struct PatchcueAudio audio, const char *folder);

// Unloads a folder. The voices of its cues fade out.
enum PatchcueResult patchcue_unload(struct PatchcueAudio audio, const char *folder);

// As `patchcue_load`, for files in memory, which are copied. They replace any bank of that name.
// A `.cues` file is a whole bank, and so comes alone.
enum PatchcueResult patchcue_load_files(struct PatchcueAudio audio,
                                        const char *bank,
                                        const struct PatchcueFile *files,
                                        size_t count);

// Unloads what `patchcue_load_files` or `patchcue_load_reader` loaded.
enum PatchcueResult patchcue_unload_files(struct PatchcueAudio audio, const char *bank);

// Starts to note every call, afresh.
enum PatchcueResult patchcue_start_recording(struct PatchcueAudio audio);

// Saves the calls since `patchcue_start_recording` as a scene, for `patchcue replay`. If that fails,
// the next call saves the same scene.
enum PatchcueResult patchcue_finish_recording(struct PatchcueAudio audio, const char *path);

// Gives each event since the last call, oldest first. About the latest 4,096 are kept.
enum PatchcueResult patchcue_each_event(struct PatchcueAudio audio,
                                        PatchcueEventCallback callback,
                                        void *user);

// Writes the next `frames`, interleaved. It never waits, and allocates only to word an error, after
// which the samples are silent. Channels are in WAV's order. With fewer than the speakers have, those are
// mixed down, and any more get silence.
enum PatchcueResult patchcue_fill(struct PatchcueAudio audio,
                                  float *samples,
                                  size_t frames,
                                  uint32_t channels);

// As `patchcue_fill`, in 16 bits.
enum PatchcueResult patchcue_fill_i16(struct PatchcueAudio audio,
                                      int16_t *samples,
                                      size_t frames,
                                      uint32_t channels);

// Lets the editor connect, in place of any link that is open. With a null `address` it listens for this
// machine alone; `"0.0.0.0:7283"` is every network. On any address but loopback the editor needs a
// key: `key`, or with null a new one. `callback` may be null, or gets one line for the game to show, with
// the address and any key.
enum PatchcueResult patchcue_open_link(struct PatchcueAudio audio,
                                       const char *address,
                                       const char *key,
                                       PatchcueTextCallback callback,
                                       void *user);

// Closes the link, if one is open, and takes back the editor's edits. Destroying the audio does so too.
enum PatchcueResult patchcue_close_link(struct PatchcueAudio audio);

// Gives the name of each cue that is loaded, in order.
enum PatchcueResult patchcue_each_cue(struct PatchcueAudio audio, PatchcueTextCallback callback, void *user);

// Gives the name of each bus, the master first.
enum PatchcueResult patchcue_each_bus(struct PatchcueAudio audio, PatchcueTextCallback callback, void *user);

// Gives a line for a log about each play that was lost and each file that was reloaded or broken
// since the last call. Only the latest 256 are kept.
enum PatchcueResult patchcue_each_notice(struct PatchcueAudio audio,
                                         PatchcueTextCallback callback,
                                         void *user);

// Gives the name of each of a cue's triggers.
enum PatchcueResult patchcue_each_trigger(struct PatchcueAudio audio,
                                          const char *cue,
                                          PatchcueTextCallback callback,
                                          void *user);

// Gives each of a cue's parameters.
enum PatchcueResult patchcue_each_param(struct PatchcueAudio audio,
                                        const char *cue,
                                        PatchcueParamCallback callback,
                                        void *user);

// Gives one line that says where the sound goes: the device's name, or why there is none.
enum PatchcueResult patchcue_output(struct PatchcueAudio audio, PatchcueTextCallback callback, void *user);

// Whether the audio is playing on a sound device of its own just now.
bool patchcue_has_device(struct PatchcueAudio audio);

// Sets a parameter of every voice and bus effect that has one of this name, now and from now on.
enum PatchcueResult patchcue_set_global(struct PatchcueAudio audio,
                                        const char *param,
                                        float number,
                                        double at);

// As `patchcue_set_global`, to one of the parameter's choices.
enum PatchcueResult patchcue_choose_global(struct PatchcueAudio audio,
                                           const char *param,
                                           const char *choice,
                                           double at);

// Moves the listener, with no front or back. `right` is the direction of the right ear, of any length.
enum PatchcueResult patchcue_set_listener(struct PatchcueAudio audio,
                                          struct PatchcueVector position,
                                          struct PatchcueVector right,
                                          double at);

// As `patchcue_set_listener`, with no Doppler shift, as for a camera cut.
enum PatchcueResult patchcue_jump_listener(struct PatchcueAudio audio,
                                           struct PatchcueVector position,
                                           struct PatchcueVector right,
                                           double at);

// Moves the listener, with a front and a top. The three directions serve every convention of axes,
// and may have any length.
enum PatchcueResult patchcue_set_listener_pose(struct PatchcueAudio audio,
                                               struct PatchcueVector position,
                                               struct PatchcueVector right,
                                               struct PatchcueVector forward,
                                               struct PatchcueVector up,
                                               double at);

// As `patchcue_set_listener_pose`, with no Doppler shift, as for a camera cut.
enum PatchcueResult patchcue_jump_listener_pose(struct PatchcueAudio audio,
                                                struct PatchcueVector position,
                                                struct PatchcueVector right,
                                                struct PatchcueVector forward,
                                                struct PatchcueVector up,
                                                double at);

// Gives the listener's velocity in metres a second. From then on Doppler shift follows that,
// and not its moves.
enum PatchcueResult patchcue_set_listener_velocity(struct PatchcueAudio audio,
                                                   struct PatchcueVector velocity,
                                                   double at);

// Glides to one of the mixer's snapshots, or with null back to the mixer's own values.
enum PatchcueResult patchcue_set_snapshot(struct PatchcueAudio audio, const char *snapshot, double at);

// Lays one of the mixer's snapshots over any others, with a weight from 0 to 1.
enum PatchcueResult patchcue_blend(struct PatchcueAudio audio, const char *snapshot, float weight, double at);

// Stops every voice. With `PATCHCUE_NOW` it also cancels the plays that are scheduled.
enum PatchcueResult patchcue_stop_all(struct PatchcueAudio audio, double at);

// Changes the linear gain of a bus, such as `"master"`, over 20 ms.
enum PatchcueResult patchcue_bus_set_gain(struct PatchcueAudio audio, const char *bus, float gain, double at);

// Silences a bus, or brings it back, over 20 ms. Its voices go on.
enum PatchcueResult patchcue_bus_set_muted(struct PatchcueAudio audio,
                                           const char *bus,
                                           bool is_muted,
                                           double at);

// Pauses or resumes the voices on a bus and on those below it.
enum PatchcueResult patchcue_bus_set_paused(struct PatchcueAudio audio,
                                            const char *bus,
                                            bool is_paused,
                                            double at);

// Sets a parameter of one bus's effect.
enum PatchcueResult patchcue_bus_set(struct PatchcueAudio audio,
                                     const char *bus,
                                     const char *param,
                                     float number,
                                     double at);

// As `patchcue_bus_set`, to one of the parameter's choices.
enum PatchcueResult patchcue_bus_choose(struct PatchcueAudio audio,
                                        const char *bus,
                                        const char *param,
                                        const char *choice,
                                        double at);

// Ends what rings in the effects of a bus and of those below it. `"master"` reaches them all.
enum PatchcueResult patchcue_bus_end_tails(struct PatchcueAudio audio, const char *bus, double at);

// The peak level of a bus, which falls with a time constant of 50 ms. -1 after a failure.
float patchcue_bus_level(struct PatchcueAudio audio, const char *bus);

// Describes a cue that is an audio file.
enum PatchcueResult patchcue_recording_info(struct PatchcueAudio audio,
                                            const char *cue,
                                            struct PatchcueRecordingInfo *info);

// Gives each marker of a cue that is an audio file, in order.
enum PatchcueResult patchcue_each_marker(struct PatchcueAudio audio,
                                         const char *cue,
                                         PatchcueMarkerCallback callback,
                                         void *user);

// Decodes what each playing recording needs next, and waits for that. A host that fills faster than
// real time calls this before each tenth of a second. Never call it on an audio thread.
enum PatchcueResult patchcue_read_ahead(struct PatchcueAudio audio);

// Starts the tempo clock afresh, with no play to follow.
enum PatchcueResult patchcue_set_tempo(struct PatchcueAudio audio, struct PatchcueTempo tempo, double at);

// As `patchcue_set_tempo`, with a clock that stands still while this bus is paused.
enum PatchcueResult patchcue_bus_set_tempo(struct PatchcueAudio audio,
                                           const char *bus,
                                           struct PatchcueTempo tempo,
                                           double at);

// The beats since the tempo clock's first, with their fraction. NaN until it has been started.
double patchcue_beat(struct PatchcueAudio audio);

// Fades it out at equal power, and ends it.
enum PatchcueResult patchcue_voice_fade_out(struct PatchcueVoice voice, float seconds, double at);

// Crosses over to so many seconds into its recording.
enum PatchcueResult patchcue_voice_seek(struct PatchcueVoice voice, double seconds, double at);

// How many seconds into its recording it is. -1 if it plays none, or has ended.
double patchcue_voice_playhead(struct PatchcueVoice voice);

// The seconds that its recording lasts. -1 if it plays none, or has ended.
double patchcue_voice_length(struct PatchcueVoice voice);

// Changes to one of `PatchcueSpeakers`, with a gap of a few blocks.
enum PatchcueResult patchcue_set_speakers(struct PatchcueAudio audio, uint32_t speakers);

// What the sound is heard on now.
enum PatchcueSpeakers patchcue_speakers(struct PatchcueAudio audio);

// Gives each of the system's outputs, or none in a build without the `device` feature. It waits for
// the system's answer, so call it when a menu opens.
enum PatchcueResult patchcue_each_device(PatchcueDeviceCallback callback, void *user);

// Moves the sound to the output with this id, or with null to the default. While that output is
// missing, the default plays. It does nothing to an audio that the host pulls.
enum PatchcueResult patchcue_set_device(struct PatchcueAudio audio, const char *id);

// Turns it to face a direction, for its patch's cone. One of no length takes the cone away.
enum PatchcueResult patchcue_voice_set_facing(struct PatchcueVoice voice,
                                              struct PatchcueVector direction,
                                              double at);

// Makes it quieter and duller over 0.1 s: from 0 for a clear path to 1 for a thick wall.
enum PatchcueResult patchcue_voice_set_occlusion(struct PatchcueVoice voice, float amount, double at);

// Crosses it over to another bus.
enum PatchcueResult patchcue_voice_set_bus(struct PatchcueVoice voice, const char *bus, double at);

// Also sends it to this bus, or with a gain of 0 no longer does. A fifth send takes the place of
// the quietest.
enum PatchcueResult patchcue_voice_set_send(struct PatchcueVoice voice,
                                            const char *bus,
                                            float gain,
                                            double at);

// Why it is not heard, unless it is.
enum PatchcueUnheard patchcue_voice_why_unheard(struct PatchcueVoice voice);

// The play that null stands for: now, as the patch is, and different every time.
struct PatchcuePlay patchcue_default_play_2(void);

// Plays a cue. `play` and `voice` may be null. After a failure the voice is zero.
enum PatchcueResult patchcue_play(struct PatchcueAudio audio,
                                  const char *cue,
                                  const struct PatchcuePlay *play,
                                  struct PatchcueVoice *voice);

// As `patchcue_load_files`, for files that the game reads. Recordings are read a little at a time as
// they play, those in a `.cues` file too. The reader is copied, so keep only its `user` valid, until its
// `release`. That comes some time after `patchcue_unload_files`, or else with `patchcue_destroy`: within
// that call if the host pulls, and shortly after it on a device.
enum PatchcueResult patchcue_load_reader(struct PatchcueAudio audio,
                                         const char *bank,
                                         const char *const *paths,
                                         size_t count,
                                         const struct PatchcueReader *reader);

// The message of the last call on this thread that failed. It is never null, and lasts until the
// next one fails.
const char *patchcue_error(void);

// Moves a parameter over its `smooth` time. For a choice, the number is its index.
enum PatchcueResult patchcue_voice_set(struct PatchcueVoice voice,
                                       const char *param,
                                       float number,
                                       double at);

// Sets a parameter to one of its choices.
enum PatchcueResult patchcue_voice_choose(struct PatchcueVoice voice,
                                          const char *param,
                                          const char *choice,
                                          double at);

// Moves a parameter in a straight line over `seconds`.
enum PatchcueResult patchcue_voice_glide(struct PatchcueVoice voice,
                                         const char *param,
                                         float number,
                                         float seconds,
                                         double at);

// Glides to another preset of the same patch.
enum PatchcueResult patchcue_voice_glide_to(struct PatchcueVoice voice,
                                            const char *preset,
                                            float seconds,
                                            double at);

// Fires one of the patch's triggers, with a velocity up to 1.
enum PatchcueResult patchcue_voice_trigger(struct PatchcueVoice voice,
                                           const char *trigger,
                                           float velocity,
                                           double at);

// Changes its linear gain over 20 ms.
enum PatchcueResult patchcue_voice_set_gain(struct PatchcueVoice voice, float gain, double at);

// Changes its linear gain over `seconds`. At 0 it runs on unheard.
enum PatchcueResult patchcue_voice_fade(struct PatchcueVoice voice, float gain, float seconds, double at);

// Pans it over 20 ms, from -1 for left to 1 for right.
enum PatchcueResult patchcue_voice_set_pan(struct PatchcueVoice voice, float pan, double at);

// Changes its pitch over 20 ms.
enum PatchcueResult patchcue_voice_set_pitch(struct PatchcueVoice voice, float semitones, double at);

// Moves it in the world. Doppler shift follows from moves that come one after another.
enum PatchcueResult patchcue_voice_set_position(struct PatchcueVoice voice,
                                                struct PatchcueVector position,
                                                double at);

// Puts it somewhere else with no Doppler shift, as for a teleport.
enum PatchcueResult patchcue_voice_jump_to(struct PatchcueVoice voice,
                                           struct PatchcueVector position,
                                           double at);

// Gives its velocity in metres a second. From then on Doppler shift follows that, and not its moves.
enum PatchcueResult patchcue_voice_set_velocity(struct PatchcueVoice voice,
                                                struct PatchcueVector velocity,
                                                double at);

// Fades it out in 10 ms and holds its time, or fades it back in.
enum PatchcueResult patchcue_voice_set_paused(struct PatchcueVoice voice, bool is_paused, double at);

// Lets go of it: its `release` segments run and its tails ring out.
enum PatchcueResult patchcue_voice_release(struct PatchcueVoice voice, double at);

// Fades it out in 10 ms and ends it. One that has not started never will.
enum PatchcueResult patchcue_voice_stop(struct PatchcueVoice voice, double at);

// Where it is in its life.
enum PatchcueState patchcue_voice_state(struct PatchcueVoice voice);

// Its peak level, which falls with a time constant of 50 ms.
float patchcue_voice_level(struct PatchcueVoice voice);

// The seed with which the same sound can be played again. Ask before it ends.
uint64_t patchcue_voice_seed(struct PatchcueVoice voice);

// As `PATCHCUE_NEXT_BEAT`, for a line every so many beats from the first: 0.5 for each half, or 16
// for a phrase.
double patchcue_next_beats(float beats);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PATCHCUE_H */
