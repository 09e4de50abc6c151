/* One product, for one point of its batch. */
#ifndef RT_PRODUCT_JOB_H
#define RT_PRODUCT_JOB_H

#include "kernels/product/pack.h"

enum { RT_LEAST_ROOM = 32 << 10 };

typedef struct {
  const rt_multiplier *multiplier;
  rt_product_axes axes;
  rt_factor factors[2];
  char *c;
  bool add;
  char *room; /* Scratch space. */
  int64_t room_bytes;
  const rt_pause *pause;
} rt_product_job;

/* Whether the factor could be used as it lies. */
static inline __attribute__((unused)) bool rt_is_words(const rt_product_job *job, int operand) {
  return !job->factors[operand].read && job->multiplier->group == 1;
}

/* With no lines or terms yet. */
static inline __attribute__((unused)) rt_block rt_block_of(const rt_product_job *job, int operand) {
  const rt_factor *factor = &job->factors[operand];
  return (rt_block){.multiplier = job->multiplier,
                    .data = factor->data,
                    .read = factor->read ? factor->read : job->multiplier->read[operand],
                    .is_words = rt_is_words(job, operand),
                    .line_step = rt_axis_step(operand ? &job->axes.n : &job->axes.m, operand),
                    .term_step = rt_axis_step(&job->axes.k, operand)};
}

#endif
