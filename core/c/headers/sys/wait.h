#pragma once
typedef int pid_t;

#define WNOHANG 1
#define WEXITSTATUS(status) (((status) >> 8) & 255)
#define WTERMSIG(status) ((status) & 127)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSIGNALED(status) ((((status) + 1) & 126) != 0)

pid_t wait(int *), waitpid(pid_t, int *, int);
