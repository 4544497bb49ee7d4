/* The module clua.mpi: moves strings between ranks, for lua/clua/mpi.lua. It links MPI, and none of clua.
 * Each function allocates before it communicates, so that no Lua error can leave a transfer half done. */
#include "clua.h"
#include "module.h"
#include "world.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* MPI counts in ints, so data goes in pieces of at most this many bytes. */
#define PIECE ((size_t)1 << 28)

typedef struct {
    uint64_t size;
    char label[WORLD_LABEL_SIZE];
} envelope;

static int piece_at(size_t offset, size_t size) {
    return (int)(size - offset < PIECE ? size - offset : PIECE);
}

/* Raises at the user's line, as clua's own functions do. */
static void fail(lua_State *L, const char *message) {
    lua_getfield(L, LUA_REGISTRYINDEX, CLUA_REQUIRE_FIELD);
    lua_pushliteral(L, "clua.core");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "raise");
    lua_pushstring(L, message);
    lua_call(L, 1, 0);
}

static void check(lua_State *L, int status) {
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    if (status == MPI_SUCCESS) return;
    MPI_Error_string(status, text, &length);
    fail(L, text);
}

static const mpi_world *check_world(lua_State *L) {
    const mpi_world *world = world_join();
    int ended = 0;
    MPI_Finalized(&ended);
    if (world->failure || ended) fail(L, ended ? "MPI has been finalized" : world->failure);
    return world;
}

static int check_neighbour(lua_State *L, int index) {
    return (int)luaL_optinteger(L, index, MPI_PROC_NULL);
}

static int post(const envelope *head, const char *bytes, int to, MPI_Comm ranks, MPI_Request *requests) {
    int status = MPI_Isend(head, sizeof *head, MPI_BYTE, to, 0, ranks, requests++);
    for (size_t at = 0; at < head->size && !status; at += PIECE)
        status = MPI_Isend(bytes + at, piece_at(at, head->size), MPI_BYTE, to, 0, ranks, requests++);
    return status;
}

/* A message of another size is taken and dropped, so that its sender goes on and the next one can be read. */
static int take(envelope *head, char *bytes, size_t size, int from, MPI_Comm ranks) {
    int status = MPI_Recv(head, sizeof *head, MPI_BYTE, from, 0, ranks, MPI_STATUS_IGNORE);
    char *bin = NULL;
    if (!status && head->size != size && head->size > 0 && !(bin = malloc((size_t)piece_at(0, head->size))))
        status = MPI_ERR_NO_MEM;
    for (size_t at = 0; at < head->size && !status; at += PIECE)
        status = MPI_Recv(bin ? bin : bytes + at, piece_at(at, head->size), MPI_BYTE, from, 0, ranks,
                          MPI_STATUS_IGNORE);
    free(bin);
    return status;
}

/* exchange(label, bytes, to, size, from) */
static int exchange(lua_State *L) {
    MPI_Comm ranks = check_world(L)->ranks;
    envelope out = {0}, in = {0};
    size_t sent, wanted = (size_t)luaL_checkinteger(L, 4);
    strncpy(out.label, luaL_checkstring(L, 1), sizeof out.label - 1);
    const char *bytes = luaL_checklstring(L, 2, &sent);
    int to = check_neighbour(L, 3), from = check_neighbour(L, 5), count = 2 + (int)(sent / PIECE);
    MPI_Request *requests = lua_newuserdatauv(L, (size_t)count * sizeof *requests, 0);
    char *received = lua_newuserdatauv(L, wanted, 0);
    for (int k = 0; k < count; k++) requests[k] = MPI_REQUEST_NULL;

    out.size = sent;
    int status = post(&out, bytes, to, ranks, requests);
    if (!status) status = take(&in, received, wanted, from, ranks);
    int delivered = MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    check(L, status ? status : delivered);
    lua_pushlstring(L, in.label, strnlen(in.label, sizeof in.label));
    lua_pushlstring(L, received, in.size == wanted ? wanted : 0);
    return 2;
}

/* allgather(bytes) */
static int allgather(lua_State *L) {
    const mpi_world *world = check_world(L);
    size_t size;
    const char *mine = luaL_checklstring(L, 1, &size);
    char *all = lua_newuserdatauv(L, size * (size_t)world->size, 0);
    check(L, MPI_Allgather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, world->ranks));
    lua_pushlstring(L, all, size * (size_t)world->size);
    return 1;
}

/* broadcast(bytes, size, root) */
static int broadcast(lua_State *L) {
    const mpi_world *world = check_world(L);
    size_t size = (size_t)luaL_checkinteger(L, 2);
    int root = (int)luaL_checkinteger(L, 3);
    char *bytes = root == world->rank ? (char *)luaL_checkstring(L, 1) : lua_newuserdatauv(L, size, 0);
    for (size_t at = 0; at < size; at += PIECE)
        check(L, MPI_Bcast(bytes + at, piece_at(at, size), MPI_BYTE, root, world->ranks));
    if (root == world->rank) return 0;
    lua_pushlstring(L, bytes, size);
    return 1;
}

/* Every rank's piece lands `stride` bytes after the last one's. */
static int gather_piece(const char *mine, char *all, int count, size_t stride, int root, MPI_Comm ranks) {
    MPI_Datatype piece, spaced;
    int status = MPI_Type_contiguous(count, MPI_BYTE, &piece);
    if (status) return status;
    status = MPI_Type_create_resized(piece, 0, (MPI_Aint)stride, &spaced);
    MPI_Type_free(&piece);
    if (status) return status;
    status = MPI_Type_commit(&spaced);
    if (!status) status = MPI_Gather(mine, count, MPI_BYTE, all, 1, spaced, root, ranks);
    MPI_Type_free(&spaced);
    return status;
}

/* gather(bytes, root) */
static int gather(lua_State *L) {
    const mpi_world *world = check_world(L);
    size_t size;
    const char *mine = luaL_checklstring(L, 1, &size);
    int root = (int)luaL_checkinteger(L, 2);
    size_t total = root == world->rank ? size * (size_t)world->size : 0;
    char *all = lua_newuserdatauv(L, total, 0);
    for (size_t at = 0; at < size; at += PIECE)
        check(L,
              gather_piece(mine + at, total ? all + at : NULL, piece_at(at, size), size, root, world->ranks));
    lua_pushlstring(L, all, total);
    return 1;
}

/* reduce(bytes, type, operation) */
static int reduce(lua_State *L) {
    static const char *const type_names[] = {"int32",   "uint32",  "int64", "uint64",
                                             "float32", "float64", NULL};
    static const char *const operation_names[] = {"sum", "min", "max", NULL};
    const MPI_Datatype types[] = {MPI_INT32_T,  MPI_UINT32_T, MPI_INT64_T,
                                  MPI_UINT64_T, MPI_FLOAT,    MPI_DOUBLE};
    const mpi_world *world = check_world(L);
    size_t size;
    const char *mine = luaL_checklstring(L, 1, &size);
    MPI_Datatype type = types[luaL_checkoption(L, 2, NULL, type_names)];
    bool real = type == MPI_FLOAT || type == MPI_DOUBLE;
    const MPI_Op operations[] = {MPI_SUM, real ? world->least : MPI_MIN, real ? world->greatest : MPI_MAX};
    MPI_Op operation = operations[luaL_checkoption(L, 3, NULL, operation_names)];
    int width;
    check(L, MPI_Type_size(type, &width));
    char *all = lua_newuserdatauv(L, size, 0);
    for (size_t at = 0; at < size; at += PIECE)
        check(L,
              MPI_Allreduce(mine + at, all + at, piece_at(at, size) / width, type, operation, world->ranks));
    lua_pushlstring(L, all, size);
    return 1;
}

static void set_integer(lua_State *L, const char *name, int value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

static void push_transport(lua_State *L) {
    static const luaL_Reg functions[] = {{"exchange", exchange},   {"allgather", allgather},
                                         {"broadcast", broadcast}, {"gather", gather},
                                         {"reduce", reduce},       {0}};
    const mpi_world *world = check_world(L);
    luaL_newlib(L, functions);
    set_integer(L, "rank", world->rank);
    set_integer(L, "size", world->size);
    set_integer(L, "local_rank", world->local_rank);
    set_integer(L, "label_size", WORLD_LABEL_SIZE);
}

static void push_clua_require(lua_State *L) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, CLUA_REQUIRE_FIELD) == LUA_TFUNCTION) return;
    if (lua_getglobal(L, "require") == LUA_TFUNCTION) {
        lua_pushliteral(L, "clua");
        lua_call(L, 1, 0);
    }
    if (lua_getfield(L, LUA_REGISTRYINDEX, CLUA_REQUIRE_FIELD) != LUA_TFUNCTION)
        luaL_error(L, "clua.mpi needs clua " CLUA_VERSION ", the version that it was built with");
}

CLUA_API int luaopen_clua_mpi(lua_State *L) {
    luaL_checkversion(L);
    push_clua_require(L);
    lua_pushliteral(L, "clua.mpi");
    lua_call(L, 1, 1);
    push_transport(L);
    lua_call(L, 1, 1);
    return 1;
}
