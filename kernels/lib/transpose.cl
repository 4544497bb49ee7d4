/* Transposes 16 vectors of 16 lanes: afterwards lane j of tile[k] is what lane k of tile[j] was. */
#define TRANSPOSE(Vector, tile)                                               \
    _Pragma("unroll") for (int round = 0; round < 4; round++) {               \
        Vector next[16];                                                      \
        _Pragma("unroll") for (int k = 0; k < 8; k++) {                       \
            next[k] = (Vector)((tile)[2 * k].even, (tile)[2 * k + 1].even);   \
            next[k + 8] = (Vector)((tile)[2 * k].odd, (tile)[2 * k + 1].odd); \
        }                                                                     \
        _Pragma("unroll") for (int k = 0; k < 16; k++)(tile)[k] = next[k];    \
    }
