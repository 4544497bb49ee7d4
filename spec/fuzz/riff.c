/* The check of a WAV file's chunks. */
#include "io/riff.h"
#include "codec.h"
#include "io/sound.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) return 0;
    clua_input input = open_bytes(bytes, size);
    clua_error error = {0};
    require(clua_riff_check(&input, &error) || error.message[0], "a refusal has a message");
    clua_input_close(&input);
    return 0;
}
