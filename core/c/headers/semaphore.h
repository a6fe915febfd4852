#pragma once
typedef struct { long __words[4]; } sem_t;

int sem_init(sem_t *, int, unsigned), sem_destroy(sem_t *), sem_getvalue(sem_t *, int *);
int sem_wait(sem_t *), sem_trywait(sem_t *), sem_post(sem_t *);
