/* How much a step sends and holds. */
#include <stdio.h>
#include <stdlib.h>

#include "scenarios.h"
#include "traffic.h"

/* For eight ranks. Elements are single bytes. */
void least_traffic(void) {
  static const struct {
    const char *line;
    int64_t most_received, most_sent;
  } cases[] = {{"exchange | i8 | [64{x}] mesh(x=2, y=4) | [64]", 32, 32},
               {"exchange | i8 | [8{x}, 8] mesh(x=2, y=4) | [8, 8{y}]", 8, 8},
               {"exchange | i8 | [64{x}] mesh(x=2, y=4) | [64{y}]", 16, 16},
               {"exchange | i8 | [64{x}] mesh(x=2, y=2, z=2) | [64{z}]", 32, 32},
               {"exchange | i8 | [64] mesh(x=4) | [64{x}] mesh(x=4) devices(7,6,5,4)", 16, 16},
               {"exchange | i8 | [60] mesh(x=2) | [60{x} sizes(30,6,6,6,6,6)] mesh(x=6) "
                "devices(2,3,4,5,6,7)",
                30, 30},
               {"exchange | i8 | [64] mesh(x=8) | [64{x} cyclic(3)]", 0, 0},
               {"permute | i8 | [64{x}] mesh(x=2, y=4) | [64{y:(2)2}]", 32, 32},
               {"update_halo | i8 | [64{x} halo(1,2)] mesh(x=8) | [64{x} halo(1,2)]", 3, 3}};
  trial_apply((trial_setting){"mpi", ""});
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    trial trial;
    rt_context *context = open_trial(&trial, cases[i].line, MPI_COMM_WORLD);
    traffic = (traffic_log){0};
    trial_check(&trial, context, TRIAL_OWN_BUFFERS, 0);
    int64_t own[2] = {traffic.received, traffic.sent}, most[2];
    MPI_Allreduce(own, most, 2, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    require(most[0] == cases[i].most_received, &trial, "received more than it lacks");
    require(most[1] == cases[i].most_sent, &trial, "the replicas do not share the sending");
    close_trial(&trial, context);
  }
}

/* For eight ranks. Within a node nothing goes through MPI, so its messages are what crosses. */
void traffic_between_nodes(void) {
  enum { N = 1 << 16, ANY = 0 };
  static const struct {
    const char *line, *ranks_per_node;
    int bytes, messages;
  } cases[] = {
      {"reduce_scatter | i8 | [65536] mesh(x=8) partial(x: sum) | [65536{x}]", "4", N, 8},
      {"reduce_scatter | i8 | [65536] mesh(x=8) partial(x: max) | [65536{x} cyclic(3)] | "
       "staging=65536",
       "2", 3 * N, ANY},
      {"reduce_scatter | f32 | [16384] mesh(x=8) devices(0,4,1,5,2,6,3,7) partial(x: sum) | "
       "[16384{x}]",
       "3", 2 * N, 16},
      {"reduce_scatter | i32 | [8] mesh(x=8) partial(x: sum) | [8{x}]", "4", 32, 8},
      {"reduce | f64 | [8192] mesh(x=8) partial(x: sum) | [8192] mesh() devices(6)", "4", N, ANY},
      {"reduce | i8 | [65536] mesh(x=4) partial(x: sum) | [65536] mesh() devices(6)", "4", N, ANY},
      /* The collectors on three of the four nodes send their quarters on. */
      {"reduce | i8 | [65536] mesh(x=8) partial(x: sum) | [65536] mesh()", "2", 3 * N + 3 * N / 4,
       ANY},
      {"all_reduce | i8 | [65536] mesh(x=8) partial(x: sum) | [65536]", "4", 2 * N, ANY},
      {"all_gather | i8 | [65536{x}] mesh(x=8) | [65536]", "2", 3 * N, ANY},
      {"exchange | i8 | [?0{x}] mesh(x=?) | [?0] | sizes=65536", "4", N, ANY},
      {"all_to_all | i16 | [256{x}, 256] mesh(x=4, y=2) | [256, 256{x}]", "4", N, ANY},
      {"permute | i8 | [65536{x}] mesh(x=2, y=4) | [65536{x}] mesh(x=2, y=4) "
       "devices(4,5,6,7,0,1,2,3)",
       "4", N, ANY},
      {"exchange | i8 | [65536] mesh(x=2) devices(0,4) | [65536] mesh(x=8)", "4", 0, ANY},
      {"broadcast | i8 | [65536] mesh() devices(5) | [65536] mesh(x=8)", "2", 3 * N, ANY},
      {"broadcast | i8 | [65536] mesh() devices(5) | [65536] mesh(x=8)", "3", 2 * N, ANY},
      /* Without bundles these take 32, 48, 32 and 4 messages. */
      {"all_to_all | i8 | [8{x}, 8] mesh(x=8) | [8, 8{x}]", "4", 32, 8},
      {"exchange | i8 | [64{x}] mesh(x=8) | [64{x} cyclic(1)]", "2", 48, 24},
      {"all_gather | i8 | [15{x}] mesh(x=8) | [15]", "4", 60, 8},
      {"gather | i8 | [8{x}] mesh(x=8) | [8] mesh()", "4", 4, 1}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    trial_apply((trial_setting){"auto", cases[i].ranks_per_node});
    trial trial;
    rt_context *context = open_trial(&trial, cases[i].line, MPI_COMM_WORLD);
    traffic = (traffic_log){0};
    trial_check(&trial, context, TRIAL_OWN_BUFFERS, 0);
    require(!traffic.collective, &trial, "left the route to MPI");
    int64_t own[2] = {traffic.sent, traffic.messages}, all[2];
    MPI_Allreduce(own, all, 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    char message[80];
    snprintf(message, sizeof message, "%lld bytes crossed in %lld messages", (long long)all[0],
             (long long)all[1]);
    require(all[0] == cases[i].bytes && (cases[i].messages == ANY || all[1] == cases[i].messages),
            &trial, message);
    close_trial(&trial, context);
  }
}

static int64_t workspace_at(const char *step, int64_t extent, int64_t staging) {
  char line[200];
  snprintf(line, sizeof line, "%s | sizes=%lld | staging=%lld", step, (long long)extent,
           (long long)staging);
  trial trial;
  trial_parse(&trial, line);
  /* Without a result, no address space is reserved for one that overlaps the argument. */
  trial.program.result_count = 0;
  rt_context *context;
  require(rt_create(MPI_COMM_WORLD, &trial.program, trial.sizes, RT_OK, &context) == RT_OK, &trial,
          "create failed");
  int64_t bytes = rt_workspace_bytes(context);
  close_trial(&trial, context);
  return bytes;
}

/* No tile is made, so the arrays can be far larger than memory. */
void bounded_memory(void) {
  static const char *const steps[] = {
      "all_to_all | f64 | [?0{x}, 4096] mesh(x=?) | [?0, 4096{x}]",
      "exchange | f64 | [?0{x} cyclic(2), 64] mesh(x=?) | [?0{x} cyclic(3), 64]",
      "exchange | f64 | [?0{x} cyclic(1)] mesh(x=?) | [?0{x} cyclic(5)]",
      "reduce_scatter | f32 | [?0, 64] mesh(x=?) partial(x: max) | [?0, 64{x}]"};
  const int64_t tables = 400 << 10, large = (int64_t)1 << 36;
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
    for (int setting = 0; setting < TRIAL_SETTING_COUNT; setting++) {
      /* Datatypes describe each message, so they grow by one for each GiB. */
      if (*trial_settings[setting].transport == 'd')
        continue;
      trial_apply(trial_settings[setting]);
      int64_t bytes = workspace_at(steps[i], large, 0);
      require(bytes < REDIST_MAX_STAGING_BYTES + tables, NULL, steps[i]);
      require(workspace_at(steps[i], 10 * large, 0) < bytes + (32 << 10), NULL, steps[i]);
      require(workspace_at(steps[i], large, 64 << 10) < (64 << 10) + tables, NULL, steps[i]);
    }
}

static unsigned char byte_at(int64_t index) {
  return (unsigned char)((uint64_t)index * 0x9E3779B97F4A7C15U >> 56);
}

/* Moves more than 2^31 elements from rank 0 to rank 1, a row of which is `pitch` bytes there. */
static void move_huge_tile(const char *line, int64_t pitch) {
  const int64_t rows = 1100000, columns = 2000;
  trial trial;
  rt_context *context = open_trial(&trial, line, MPI_COMM_WORLD);
  unsigned char *tile = calloc((size_t)rows, (size_t)pitch);
  if (!tile)
    abort();
  for (int64_t i = 0; world_rank == 0 && i < rows * columns; i++)
    tile[i] = byte_at(i);
  require(rt_run_step(context, 0, world_rank == 0 ? tile : NULL, world_rank == 1 ? tile : NULL) ==
              0,
          &trial, "the step failed");
  int64_t wrong = 0;
  for (int64_t row = 0; world_rank == 1 && row < rows; row++)
    for (int64_t column = 0; column < columns; column++)
      wrong += tile[row * pitch + column] != byte_at(row * columns + column);
  require(wrong == 0, &trial, "wrong cells");
  free(tile);
  close_trial(&trial, context);
}

void huge_tile(void) {
  for (int setting = 0; setting < 3; setting++) {
    trial_apply(trial_settings[setting]);
    move_huge_tile("broadcast | i8 | [1100000, 2000] mesh() | [1100000, 2000] mesh() devices(1)",
                   2000);
    move_huge_tile(
        "exchange | i8 | [1100000, 2000] mesh() | [1100000, 2000 halo(0,1)] mesh() devices(1)",
        2001);
  }
}
