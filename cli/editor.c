#include "editor.h"

#include "function.h"
#include "loader.h"
#include "runtime/disk_cache.h"

#include <histedit.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HISTORY_LINES = 1000 };

struct cli_editor {
    lua_State *L;
    EditLine *terminal; /* NULL in a pipe */
    History *history;
    locale_t locale; /* in force only inside libedit: scripts keep the C locale, as under lua5.4 */
    const char *prompt;
    char history_path[1024]; /* empty for none */
    char *plain_line;
    size_t plain_capacity;
};

/* $XDG_STATE_HOME/clua/history, or empty if that cannot be written. */
static void find_history_path(char *path, size_t size) {
    static const char name[] = "/history";
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    size_t length = size;
    if (state && *state)
        length = (size_t)snprintf(path, size, "%s/clua", state);
    else if (home && *home)
        length = (size_t)snprintf(path, size, "%s/.local/state/clua", home);
    if (length <= size - sizeof name && clua_disk_cache_prepare(path))
        memcpy(path + length, name, sizeof name);
    else
        *path = '\0';
}

static History *load_history(const char *path) {
    HistEvent event;
    History *lines = history_init();
    if (!lines) return NULL;
    history(lines, &event, H_SETSIZE, HISTORY_LINES);
    history(lines, &event, H_SETUNIQUE, 1);
    if (*path) history(lines, &event, H_LOAD, path);
    return lines;
}

/* The file is read again for each line, so that two open prompts do not erase each other's. */
static void remember(cli_editor *editor, const char *line) {
    if (!line[strspn(line, " \t")]) return;
    HistEvent event;
    history(editor->history, &event, H_ENTER, line);
    History *saved = *editor->history_path ? load_history(editor->history_path) : NULL;
    if (!saved) return;
    history(saved, &event, H_ENTER, line);
    history(saved, &event, H_SAVE, editor->history_path);
    history_end(saved);
}

static cli_editor *editor_of(EditLine *terminal) {
    void *editor = NULL;
    el_get(terminal, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *current_prompt(EditLine *terminal) {
    return editor_of(terminal)->prompt;
}

/* Returns what to insert at the cursor, and the choices to list. */
static int find_completion(lua_State *L) {
    const LineInfo *line = lua_touserdata(L, 1);
    lua_settop(L, 0);
    lua_pushlstring(L, line->buffer, (size_t)(line->cursor - line->buffer));
    lua_pushglobaltable(L);
    return clua_delegate(L, "cli.complete", "line");
}

/* A tab with more input right behind it was pasted, not typed. */
static bool is_pasting(void) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}

static unsigned char complete(EditLine *terminal, int key) {
    (void)key;
    if (is_pasting()) return el_insertstr(terminal, "\t") == 0 ? CC_REFRESH : CC_ERROR;
    lua_State *L = editor_of(terminal)->L;
    int top = lua_gettop(L);
    unsigned char outcome = CC_ERROR;
    lua_pushcfunction(L, find_completion);
    lua_pushlightuserdata(L, (void *)el_line(terminal));
    if (lua_pcall(L, 1, 2, 0) == LUA_OK) {
        const char *insertion = lua_tostring(L, -2), *choices = lua_tostring(L, -1);
        if (insertion && el_insertstr(terminal, insertion) == 0) outcome = CC_REFRESH;
        if (choices && printf("\n%s\n", choices) > 0) outcome = CC_REDISPLAY;
    }
    lua_settop(L, top);
    return outcome;
}

/* libedit drops what it cannot decode, so plain ASCII is taken to mean UTF-8. */
static locale_t open_locale(void) {
    locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (locale && strcmp(nl_langinfo_l(CODESET, locale), nl_langinfo(CODESET)) != 0) return locale;
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", locale);
    return unicode ? unicode : locale;
}

static void bind_keys(EditLine *terminal) {
    static const char *const keys[][2] = {{"^I", "complete"},
                                          {"^R", "em-inc-search-prev"},
                                          {"^W", "ed-delete-prev-word"},
                                          {"\\e[3~", "ed-delete-next-char"},
                                          {"\\e[1;5C", "em-next-word"},
                                          {"\\e[1;5D", "ed-prev-word"}};
    el_set(terminal, EL_EDITOR, "emacs");
    el_set(terminal, EL_ADDFN, "complete", "Complete a Lua name", complete);
    for (size_t k = 0; k < CLUA_COUNT(keys); k++) el_set(terminal, EL_BIND, keys[k][0], keys[k][1], NULL);
    el_source(terminal, NULL);
}

static void open_terminal(cli_editor *editor) {
    editor->locale = open_locale();
    locale_t before = uselocale(editor->locale);
    find_history_path(editor->history_path, sizeof editor->history_path);
    editor->history = load_history(editor->history_path);
    editor->terminal = editor->history ? el_init("clua", stdin, stdout, stderr) : NULL;
    /* el_init adopts the environment's locale for the whole process. */
    setlocale(LC_CTYPE, "C");
    if (editor->terminal) {
        el_set(editor->terminal, EL_CLIENTDATA, editor);
        el_set(editor->terminal, EL_PROMPT, current_prompt);
        el_set(editor->terminal, EL_HIST, history, editor->history);
        el_set(editor->terminal, EL_SIGNAL, 1);
        bind_keys(editor->terminal);
    }
    uselocale(before);
}

static int close_editor(lua_State *L) {
    cli_editor *editor = lua_touserdata(L, 1);
    if (editor->terminal) el_end(editor->terminal);
    if (editor->history) history_end(editor->history);
    if (editor->locale) freelocale(editor->locale);
    free(editor->plain_line);
    return 0;
}

cli_editor *cli_editor_push(lua_State *L) {
    cli_editor *editor = lua_newuserdatauv(L, sizeof *editor, 0);
    *editor = (cli_editor){.L = L};
    lua_newtable(L);
    lua_pushcfunction(L, close_editor);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) open_terminal(editor);
    return editor;
}

static const char *read_terminal(cli_editor *editor) {
    int length;
    locale_t before = uselocale(editor->locale);
    el_resize(editor->terminal);
    const char *line = el_gets(editor->terminal, &length);
    uselocale(before);
    return line;
}

static const char *read_plain(cli_editor *editor) {
    fputs(editor->prompt, stdout);
    fflush(stdout);
    clearerr(stdin);
    return getline(&editor->plain_line, &editor->plain_capacity, stdin) < 0 ? NULL : editor->plain_line;
}

static volatile sig_atomic_t cancelled;

static void cancel(int number) {
    (void)number;
    cancelled = 1;
}

cli_input cli_editor_read(cli_editor *editor, const char *prompt) {
    struct sigaction action = {.sa_handler = cancel}, before;
    sigemptyset(&action.sa_mask);
    editor->prompt = prompt;
    cancelled = 0;
    sigaction(SIGINT, &action, &before);
    const char *line = editor->terminal ? read_terminal(editor) : read_plain(editor);
    sigaction(SIGINT, &before, NULL);
    if (!line) return cancelled ? CLI_CANCELLED : CLI_END;

    line = lua_pushlstring(editor->L, line, strcspn(line, "\n"));
    if (editor->terminal) remember(editor, line);
    return CLI_LINE;
}
