/* The `main` over .npy files, for lowered functions. */
#ifndef RT_LOWERED_MAIN_H
#define RT_LOWERED_MAIN_H

#include "lowered/plan/plan.h"

/* The IR builds an array of these from pointers. `create` forwards to rt_lowered_main_create. */
typedef struct {
  const redist_signature *(*signature)(void);
  const char *description;
  int (*create)(const int64_t *sizes, void **plan, const rt_context **context);
} rt_lowered_entry;

RT_API int rt_lowered_main(int argc, char **argv, const rt_lowered_entry *entries, int64_t count);
RT_API int rt_lowered_main_create(const int64_t *sizes, void **plan, const rt_context **context,
                                  const char *description, rt_lowered_set_up *set_up,
                                  rt_lowered_body *body);

#endif
