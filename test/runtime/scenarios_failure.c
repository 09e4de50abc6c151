/* Whatever goes wrong on one rank, all get the same answer and nothing is left behind. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "faults.h"
#include "scenarios.h"
#include "traffic.h"

static const char transposition[] = "all_to_all | f64 | [64{x}, 64] mesh(x=4) | [64, 64{x}]";

static void expect_refusal(const char *line, MPI_Comm comm, int own_status, int expected) {
  trial trial;
  trial_parse(&trial, line);
  int64_t blocks = faults.live_blocks;
  rt_context *context;
  int status = rt_create(comm, &trial.program, trial.sizes, own_status, &context);
  require(status == expected && !context, &trial, rt_error_string(status));
  require(faults.live_blocks == blocks, &trial, "a refusal leaked");
  trial_free(&trial);
}

void refusals(void) {
  static const struct {
    const char *line;
    int status;
  } cases[] = {
      {"exchange | i8 | [6{x}] mesh(x=5) | [6]", RT_ERROR_TOO_FEW_RANKS},
      {"exchange | i8 | [6] mesh() | [6] mesh() devices(4)", RT_ERROR_TOO_FEW_RANKS},
      {"exchange | i8 | [6{x}] mesh(x=5, y=?) | [6]", RT_ERROR_TOO_FEW_RANKS},
      {"exchange | i8 | [?0{x}] mesh(x=4) | [?0] | sizes=-1", RT_ERROR_BAD_SIZE},
      {"exchange | i8 | [?0{x}, ?0] mesh(x=4) | [?0, ?0] | sizes=4000000000", RT_ERROR_BAD_SIZE},
      {"exchange | f64 | [?0{x}, ?0] mesh(x=4) | [?0, ?0] | sizes=2000000000", RT_ERROR_BAD_SIZE},
      {"exchange | i8 | [?1{x}] mesh(x=4) | [?1] | sizes=3", RT_ERROR_ARGUMENT},
      {"exchange | i8 | [?0] mesh(x=4) | [?1] | sizes=3,4", RT_ERROR_ARGUMENT},
      {"exchange | i8 | [6] mesh(x=4) partial(x: sum) | [6]", RT_ERROR_ARGUMENT},
      {"all_reduce | i8 | [6] mesh(x=2, y=2) partial(x: sum, y: max) | [6]", RT_ERROR_ARGUMENT},
      {"all_reduce | f32 | [6] mesh(x=4) partial(x: xor) | [6]", RT_ERROR_ARGUMENT}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    expect_refusal(cases[i].line, MPI_COMM_WORLD, RT_OK, cases[i].status);
  bool odd_one = world_rank == 2;
  expect_refusal(odd_one ? "exchange | i8 | [?0{x}] mesh(x=2) | [?0] | sizes=8"
                         : "exchange | i8 | [?0{x}] mesh(x=2) | [?0] | sizes=9",
                 MPI_COMM_WORLD, RT_OK, RT_ERROR_SIZES_DIFFER);
  expect_refusal(transposition, MPI_COMM_NULL, RT_OK, RT_ERROR_ARGUMENT);
  expect_refusal(transposition, MPI_COMM_WORLD, odd_one ? RT_ERROR_NO_MEMORY : RT_OK,
                 RT_ERROR_NO_MEMORY);
  static const trial_setting odd[] = {{"MPI", ""}, {"mpi", ""}, {"", "0"}, {"", "2x"}, {"", "2"}};
  for (size_t i = 0; i < sizeof odd / sizeof *odd; i++) {
    trial_apply(odd_one ? odd[i] : trial_settings[0]);
    expect_refusal(transposition, MPI_COMM_WORLD, RT_OK, RT_ERROR_ENVIRONMENT);
  }
}

/* Gives whether the countdown reached its call on the one rank that has it. */
static bool struck(int64_t *countdown, bool armed) {
  int own = armed && *countdown == 0, any;
  *countdown = 0;
  MPI_Allreduce(&own, &any, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return any;
}

static void fail_each_allocation(const trial *trial, int victim) {
  int64_t blocks = faults.live_blocks;
  for (int64_t turn = 1;; turn++) {
    faults.allocation_countdown = world_rank == victim ? turn : 0;
    rt_context *context;
    int status = rt_create(MPI_COMM_WORLD, &trial->program, trial->sizes, RT_OK, &context);
    if (status == RT_OK && !rt_shared_argument(context, 0))
      status = RT_ERROR_NO_MEMORY;
    bool failed = struck(&faults.allocation_countdown, world_rank == victim);
    require(status == (failed ? RT_ERROR_NO_MEMORY : RT_OK), trial, rt_error_string(status));
    rt_destroy(context);
    require(faults.live_blocks == blocks && faults.live_mappings == 0, trial, "a failure leaked");
    if (!failed) {
      require(turn > 10, trial, "allocations are not being watched");
      return;
    }
  }
}

void failed_allocations(void) {
  static const char *const lines[] = {
      transposition,
      "exchange | {a:i8, b:f64} | [?0{x} cyclic(2)] mesh(x=2, y=?) | [?0{x,y} halo(1)] | sizes=40",
      "exchange | i8 | [8{x}] mesh(x=2) devices(3,1) | [8] mesh(x=4)",
      "scatter | i8 | [8, 8] mesh() devices(1) | [8, 8{x}] mesh(x=4)",
      "slice | i8 | [8, 8] mesh(x=4) | [8, 8{x}] | order=1,0",
      ("update_halo | i8 | [8{x} halo(1), 8 halo(1) periodic] mesh(x=4) |"
       " [8{x} halo(1), 8 halo(1) periodic]"),
      "all_reduce | f32 | [9000] mesh(x=4) partial(x: sum) | [9000]",
      "exchange | i32 | [9000{x}] mesh(x=2) devices(1,2) | [9000] mesh(x=4)",
      "broadcast | i32 | [9000] mesh() devices(2) | [9000] mesh(x=4)",
      "reduce_scatter | i32 | [8, 8] mesh(x=4) partial(x: sum) | [8{x}, 8 halo(1)]"};
  for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
    trial trial;
    trial_parse(&trial, lines[i]);
    for (int setting = 1; setting <= 3; setting++) {
      trial_apply(trial_settings[setting]);
      fail_each_allocation(&trial, 1);
    }
    trial_free(&trial);
  }
}

void failed_datatypes(void) {
  trial_apply((trial_setting){"datatype", ""});
  faults.datatype_countdown = world_rank == 1 ? 2 : 0;
  expect_refusal(transposition, MPI_COMM_WORLD, RT_OK, RT_ERROR_MPI);
  MPI_Errhandler handler;
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  require(handler == MPI_ERRORS_ARE_FATAL, NULL, "the caller's error handler was not put back");
  MPI_Errhandler_free(&handler);
}

/* Gives whether any of the step went through MPI. */
static bool runs_on_messages(const trial *trial, rt_context *context) {
  require(rt_shared_argument(context, 0) != NULL, trial, "no shared argument");
  traffic = (traffic_log){0};
  trial_check(trial, context, TRIAL_SHARED_ARGUMENT, 0);
  return traffic.largest > 0;
}

void no_shared_memory(void) {
  trial trial;
  for (int64_t turn = 1;; turn++) {
    faults.sharing_countdown = world_rank == 1 ? turn : 0;
    rt_context *context = open_trial(&trial, transposition, MPI_COMM_WORLD);
    bool lost_rings = world_rank == 1 && faults.sharing_countdown == 0;
    MPI_Bcast(&lost_rings, 1, MPI_C_BOOL, 1, MPI_COMM_WORLD);
    require(runs_on_messages(&trial, context) == lost_rings, &trial, "did not fall back together");
    close_trial(&trial, context);
    require(faults.live_mappings == 0, NULL, "a mapping leaked");
    if (!struck(&faults.sharing_countdown, world_rank == 1))
      break;
  }
  struct rlimit limit, small;
  getrlimit(RLIMIT_FSIZE, &limit);
  small = (struct rlimit){world_rank == 3 ? 4096 : limit.rlim_cur, limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  rt_context *context = open_trial(&trial, transposition, MPI_COMM_WORLD);
  setrlimit(RLIMIT_FSIZE, &limit);
  require(runs_on_messages(&trial, context), &trial, "used shared memory that is too small");
  close_trial(&trial, context);
}

void killed_rank(void) {
  trial trial;
  rt_context *context = open_trial(&trial, transposition, MPI_COMM_WORLD);
  for (int round = 0;; round++) {
    if (round == 20 && world_rank == 1)
      raise(SIGKILL);
    trial_check(&trial, context, TRIAL_SHARED_ARGUMENT, round);
  }
}
