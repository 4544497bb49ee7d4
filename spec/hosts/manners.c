/* clua leaves the process as the host set it up. The spec checks that nothing is printed. */
#include "host.h"

#include <locale.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    void (*handlers[NSIG])(int);
    bool blocked[NSIG];
    char locale[512], folder[4096];
    mode_t mask;
    stack_t signal_stack;
} process;

static void observe(process *now) {
    sigset_t blocked;
    memset(now, 0, sizeof *now);
    sigaltstack(NULL, &now->signal_stack);
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0) now->handlers[number] = action.sa_handler;
        now->blocked[number] = sigismember(&blocked, number) == 1;
    }
    snprintf(now->locale, sizeof now->locale, "%s", setlocale(LC_ALL, NULL));
    EXPECT(uselocale((locale_t)0) == LC_GLOBAL_LOCALE && getcwd(now->folder, sizeof now->folder));
    umask(now->mask = umask(0));
}

static void expect_unchanged(const process *before) {
    process now;
    observe(&now);
    for (int number = 1; number < NSIG; number++) {
        bool kept = now.handlers[number] == before->handlers[number] || number == SIGFPE; /* PoCL's own */
        expect(kept && now.blocked[number] == before->blocked[number], strsignal(number), __LINE__);
    }
    EXPECT(!strcmp(now.locale, before->locale) && !strcmp(now.folder, before->folder));
    EXPECT(now.mask == before->mask && now.signal_stack.ss_sp == before->signal_stack.ss_sp);
}

static void ignore(int number) {
    (void)number;
}

static const char script[] = "local a = cl.array {{1.5, 2.5}}\n"
                             "assert((a * 0.5):sum() == 2)\n"
                             "cl.save('table.csv', a)\n"
                             "assert(cl.load('table.csv')[{1, 2}] == 2.5)\n"
                             "assert(not pcall(cl.load, 'missing.png'))\n"
                             "assert(not pcall(cl.empty, 2^50))\n"
                             "assert(cl.fft.fft(cl.array({1, 1, 1, 1}, 'complex64'))[1].re == 4)\n"
                             "assert(not pcall(cl.program, 'kernel void f() { nonsense; }'))";

int main(void) {
    process before;
    EXPECT(setlocale(LC_ALL, "C.UTF-8") != NULL);
    signal(SIGINT, ignore);
    signal(SIGUSR1, ignore);
    signal(SIGPIPE, SIG_IGN);
    observe(&before);
    lua_State *L = open_state();
    expect_unchanged(&before);
    RUN(L, script);
    expect_unchanged(&before);
    lua_close(L);
    expect_unchanged(&before);
    return 0;
}
