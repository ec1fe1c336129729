// Run from the repository's root, with a folder to write to.

#include "check.h"

int main(int count, char **arguments) {
    CHECK(count == 2);
    write_takes(arguments[1]);
    test_calls(arguments[1]);
    test_misuse();
    test_first_layouts();
    test_music(arguments[1]);
    test_readers(arguments[1]);
    test_link();
    return 0;
}
