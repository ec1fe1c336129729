// Banks that the game reads for itself.

#include <stdatomic.h>

#include "check.h"

typedef struct {
    char folder[4096];
    atomic_int open_files, releases;
    atomic_long bytes_read;
    atomic_bool is_broken;
} Archive;

static void *open_file(void *user, const char *path, uint64_t *size) {
    Archive *archive = user;
    char whole[8192];
    snprintf(whole, sizeof whole, "%s/%s", archive->folder, path);
    FILE *file = fopen(whole, "rb");
    if (file != NULL) {
        CHECK(fseek(file, 0, SEEK_END) == 0);
        *size = ftell(file);
        archive->open_files++;
    }
    return file;
}

static int64_t read_file(void *user, void *file, uint64_t offset, uint8_t *bytes, size_t count) {
    Archive *archive = user;
    archive->bytes_read += count;
    return archive->is_broken || fseek(file, offset, SEEK_SET) ? -1 : (int64_t)fread(bytes, 1, count, file);
}

static void close_file(void *archive, void *file) {
    ((Archive *)archive)->open_files--;
    CHECK(fclose(file) == 0);
}

static void release(void *user) {
    Archive *archive = user;
    CHECK(archive->open_files == 0);
    archive->releases++;
}

static PatchcueReader reader_of(Archive *archive, const char *folder, const char *below) {
    snprintf(archive->folder, sizeof archive->folder, "%s/%s", folder, below);
    return (PatchcueReader){archive, open_file, read_file, close_file, release};
}

static void a_bank_streams(const char *folder, const char *below, const char **paths, size_t count, const char *take) {
    Archive archive = {0};
    PatchcueReader reader = reader_of(&archive, folder, below);
    PatchcueAudio audio = pulled_audio();
    OK(patchcue_load_reader(audio, "pak", paths, count, &reader));
    // The recordings have 1.5 MB.
    CHECK(archive.bytes_read < 750000 && archive.releases == 0);
    write_music_take(audio, folder, take);
    CHECK(archive.releases == 1);
}

static void find_failure(void *is_found, const char *notice) {
    *(bool *)is_found |= strstr(notice, "songs/battle") && strstr(notice, "the game's reader failed");
}

static void failures_are_told(const char *folder) {
    Archive archive = {0};
    PatchcueReader reader = reader_of(&archive, folder, "music");
    PatchcueAudio audio = pulled_audio();
    const char *paths[] = {"songs/battle.wav", "lost.wav"};
    FAILS(patchcue_load_reader(audio, "pak", paths, 2, &reader), FILES, "the game's reader cannot open it");
    archive.is_broken = true;
    OK(patchcue_play(audio, "songs/battle", NULL, NULL));
    OK(patchcue_read_ahead(audio));
    bool is_found = false;
    OK(patchcue_each_notice(audio, find_failure, &is_found));
    CHECK(is_found);

    FAILS(patchcue_load_reader(audio, "pak", paths, 2, NULL), INVALID, "`reader` is null");
    FAILS(patchcue_load_reader(audio, "pak", NULL, 2, &reader), INVALID, "`paths` is null");
    reader.read = NULL;
    FAILS(patchcue_load_reader(audio, "pak", paths, 2, &reader), INVALID, "`read` is null");
    OK(patchcue_destroy(audio));
    FAILS(patchcue_load_reader(audio, "pak", paths, 2, &reader), STALE, "destroyed");
    CHECK(archive.releases == 4);
}

void test_readers(const char *folder) {
    const char *files[] = {"mixer.ron", "knock.ron", "radio.ron", "line.wav", "songs/calm.wav", "songs/battle.wav"};
    a_bank_streams(folder, "music", files, 6, "music_by_reader");
    a_bank_streams(folder, ".", (const char *[]){"music.cues"}, 1, "music_built_by_reader");
    failures_are_told(folder);
}
