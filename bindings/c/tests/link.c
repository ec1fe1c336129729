// The live link opens on loopback, answers an editor's greeting, and closes.

#include <arpa/inet.h>
#include <unistd.h>

#include "check.h"

#define KEY "4T7KQ-M2XD9-HW0BC-R6ZE1"

static void read_port(void *port, const char *line) {
    CHECK(sscanf(line, "live link on 127.0.0.1:%hu", (unsigned short *)port) == 1 && strstr(line, KEY) != NULL);
}

static int connect_to(unsigned short port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int peer = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(peer, (struct sockaddr *)&address, sizeof address) == 0);
    return peer;
}

void test_link(void) {
    PatchcueAudio audio = pulled_audio();
    unsigned short port = 0;
    FAILS(patchcue_open_link(audio, "127.0.0.1", NULL, NULL, NULL), INVALID, "cannot open the live link");
    FAILS(patchcue_open_link(audio, "127.0.0.1:0", "1234", NULL, NULL), INVALID, "a key has 20");
    OK(patchcue_open_link(audio, "127.0.0.1:0", NULL, NULL, NULL));
    OK(patchcue_open_link(audio, "127.0.0.1:0", KEY, read_port, &port));

    int silent = connect_to(port), editor = connect_to(port);
    char greeting[49];
    snprintf(greeting, sizeof greeting, "%-48s", "Patchcue link of a test");
    CHECK(write(editor, greeting, 48) == 48 && recv(editor, greeting, 48, MSG_WAITALL) == 48);
    CHECK(strncmp(greeting, "Patchcue link ", 14) == 0 && greeting[47] == 'K');
    OK(patchcue_close_link(audio));
    CHECK(read(silent, greeting, 1) <= 0);
    close(silent);
    close(editor);

    OK(patchcue_open_link(audio, "127.0.0.1:0", NULL, NULL, NULL));
    OK(patchcue_destroy(audio));
    FAILS(patchcue_close_link(audio), STALE, "destroyed");
}
