/* Inputs are checked before any work, and results take their names only when all are written. */
#include "runner/main_call.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/main_feed.h"
#include "runner/main_lines.h"
#include "runner/main_relay.h"
#include "runner/npy_file.h"
#include "runtime/base/pool.h"
#include "runtime/program/call.h"

typedef struct {
  const rt_call *call;
  const rt_program *program;
  rt_npy_text *why;
  int rank;
  long long tag; /* Keeps this job's drafts apart from another's. */
  rt_pool pool;
  int64_t *sizes;
  void *plan;
  const rt_context *context;
  void **tiles;
} rt_job;

/* Collective. */
static void *rt_job_allocate(rt_job *job, int64_t count, int64_t size) {
  void *memory = rt_pool_allocate(&job->pool, count, size);
  if (!memory)
    rt_npy_print(job->why, "rank %d has no memory for %lld elements of %lld bytes", job->rank,
                 (long long)count, (long long)size);
  return rt_files_agree(MPI_COMM_WORLD, job->why) ? memory : NULL;
}

/* Collective. */
static bool rt_job_status(rt_job *job, const char *action, int status) {
  const char *detail = rt_failure(job->context);
  if (status != RT_OK)
    rt_npy_print(job->why, "cannot %s %s: %s%s%s", action, job->call->entry->name,
                 rt_error_string(status), *detail ? ": " : "", detail);
  return rt_files_agree(MPI_COMM_WORLD, job->why);
}

/* Checks an input, and takes from its shape the sizes that earlier ones have not fixed. */
static bool rt_job_inspect_input(rt_job *job, int index) {
  const rt_array *port = &job->program->ports[index];
  const char *path = job->call->inputs[index];
  rt_file_array array;
  rt_npy_header header;
  rt_npy_file file;
  rt_file_array_init(&array, MPI_COMM_WORLD, &job->program->layouts[port->layout], port->element);
  if (!rt_file_check(path, &array, &header, &file, job->why))
    return false;
  for (int d = 0; d < header.dim_count; d++) {
    int64_t extent = array.dims[d].extent;
    if (extent >= 0 || extent == REDIST_DYNAMIC)
      continue;
    int64_t *size = &job->sizes[REDIST_SIZE(extent)];
    if (*size >= 0 && *size != header.extents[d]) {
      rt_npy_print(job->why,
                   "%s: expected extent %lld in dimension %d to match earlier input, "
                   "found %lld",
                   path, (long long)*size, d, (long long)header.extents[d]);
      return false;
    }
    *size = header.extents[d];
  }
  return true;
}

static bool rt_job_find_sizes(rt_job *job) {
  job->sizes = rt_job_allocate(job, job->program->size_count, sizeof(int64_t));
  if (!job->sizes)
    return false;
  for (int k = 0; k < job->program->size_count; k++)
    job->sizes[k] = -1;
  for (int i = 0; i < job->call->input_count; i++)
    if (!rt_job_inspect_input(job, i))
      return false;
  int open = 0;
  for (int k = 0; k < job->program->size_count - job->program->computed_count; k++)
    if (job->sizes[k] < 0 && open++ < job->call->size_count)
      job->sizes[k] = job->call->sizes[open - 1];
  if (open != job->call->size_count)
    rt_npy_print(job->why, "expected --size for each of the %d sizes that no input fixes, found %d",
                 open, job->call->size_count);
  return open == job->call->size_count;
}

/* Gives the number of elements in this rank's tile. */
static int64_t rt_job_port(const rt_job *job, int index, rt_file_array *array) {
  const rt_array *port = &job->program->ports[index];
  rt_file_array_init(array, MPI_COMM_WORLD, rt_layout(job->context, port->layout), port->element);
  return redist_tile_extents(&array->layout, job->rank, NULL);
}

static bool rt_job_load(rt_job *job) {
  int port_count = job->program->argument_count + job->program->result_count;
  job->tiles = rt_job_allocate(job, port_count, sizeof(void *));
  for (int i = 0; job->tiles && i < port_count; i++) {
    rt_file_array array;
    int64_t count = rt_job_port(job, i, &array);
    job->tiles[i] = rt_job_allocate(job, count, array.element->size);
    if (!job->tiles[i] || (i < job->call->input_count &&
                           !rt_file_read(job->call->inputs[i], &array, job->tiles[i], job->why)))
      return false;
  }
  return job->tiles != NULL;
}

static bool rt_job_time(rt_job *job) {
  double fastest = 0, total = 0;
  for (int64_t run = 0; run < job->call->timed_runs; run++) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    int status = job->call->entry->run(job->plan, job->tiles);
    double mine = MPI_Wtime() - start, slowest = 0;
    if (!rt_job_status(job, "run", status))
      return false;
    MPI_Allreduce(&mine, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    fastest = run == 0 || slowest < fastest ? slowest : fastest;
    total += slowest;
  }
  if (job->rank == 0 && job->call->timed_runs > 0)
    printf("%s: fastest %.3e s, mean %.3e s\n", job->call->entry->name, fastest,
           total / (double)job->call->timed_runs);
  return job->call->timed_runs == 0 ||
         rt_job_status(job, "run",
                       rt_print_dearest_lines((rt_context *)job->context, job->call->entry->run,
                                              job->plan, job->tiles));
}

static void rt_job_path(const rt_job *job, int result, bool draft, rt_npy_text *path) {
  path->length = 0;
  rt_npy_print(path, "%s/out%d.npy", job->call->directory, result);
  if (draft)
    rt_npy_print(path, ".%lld.part", job->tag);
}

/* Like mkdir -p. Also refuses a result's name that a file could not replace. */
static void rt_job_prepare_directory(rt_job *job) {
  rt_npy_text path = {0};
  struct stat facts;
  rt_npy_print(&path, "%s/", job->call->directory);
  for (char *slash = strchr(path.data + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    bool exists = stat(path.data, &facts) == 0;
    if (exists ? !S_ISDIR(facts.st_mode) : mkdir(path.data, 0777) != 0 && errno != EEXIST) {
      rt_npy_print(job->why, "%s: cannot make the directory: %s", path.data,
                   strerror(exists ? EEXIST : errno));
      return;
    }
    *slash = '/';
  }
  for (int r = 0; r < job->program->result_count && job->why->length == 0; r++) {
    rt_job_path(job, r, false, &path);
    if (lstat(path.data, &facts) == 0 && S_ISDIR(facts.st_mode))
      rt_npy_print(job->why, "%s: cannot replace a directory", path.data);
  }
}

/* Reading a result back over a copy of the tile shows whether replicas and halos agree. */
static bool rt_job_check_result(rt_job *job, int result, const char *path) {
  int port = job->program->argument_count + result;
  rt_file_array array;
  int64_t count = rt_job_port(job, port, &array);
  size_t bytes = (size_t)(count * array.element->size);
  void *copy = rt_job_allocate(job, count, array.element->size);
  if (!copy || !rt_file_read(path, &array, memcpy(copy, job->tiles[port], bytes), job->why))
    return false;
  if (memcmp(copy, job->tiles[port], bytes) != 0)
    rt_npy_print(job->why, "result %d of %s on rank %d differs from another rank's copy", result,
                 job->call->entry->name, job->rank);
  return rt_files_agree(MPI_COMM_WORLD, job->why);
}

static bool rt_job_store(rt_job *job) {
  rt_npy_text draft = {0}, final = {0};
  bool written = true;
  for (int r = 0; written && r < job->program->result_count; r++) {
    rt_file_array array;
    int port = job->program->argument_count + r;
    rt_job_port(job, port, &array);
    rt_job_path(job, r, true, &draft);
    rt_job_path(job, r, false, &final);
    written = rt_file_write(draft.data, final.data, &array, job->tiles[port], job->why) &&
              (!job->call->check || rt_job_check_result(job, r, draft.data));
  }
  for (int r = 0; job->rank == 0 && r < job->program->result_count; r++) {
    rt_job_path(job, r, true, &draft);
    rt_job_path(job, r, false, &final);
    if (written && rename(draft.data, final.data) != 0) {
      rt_npy_print(job->why, "%s: cannot replace: %s", final.data, strerror(errno));
      written = false;
    }
    if (!written)
      remove(draft.data);
  }
  return rt_files_agree(MPI_COMM_WORLD, job->why);
}

static bool rt_job_check_feed(rt_job *job, int result, int argument) {
  rt_file_array from, to;
  rt_job_port(job, job->program->argument_count + result, &from);
  rt_job_port(job, argument, &to);
  bool alike = strcmp(from.element->name, to.element->name) == 0 &&
               from.layout.dim_count == to.layout.dim_count;
  for (int d = 0; alike && d < to.layout.dim_count; d++)
    alike = from.dims[d].extent == to.dims[d].extent;
  const redist_signature *ports = job->call->entry->signature();
  if (!alike)
    rt_npy_print(job->why,
                 "the result '%s' cannot become the argument '%s', whose shape or type differs; "
                 "name the pairs with --feed",
                 ports->results[result].name, ports->arguments[argument].name);
  return alike;
}

/* An array that changes its layout between steps does so through a file. */
static bool rt_job_feed(rt_job *job, int result, int argument) {
  int port = job->program->argument_count + result;
  rt_file_array from, to;
  rt_job_port(job, port, &from);
  int64_t count = rt_job_port(job, argument, &to);
  if (job->program->ports[port].layout == job->program->ports[argument].layout) {
    memcpy(job->tiles[argument], job->tiles[port], (size_t)(count * to.element->size));
    return true;
  }
  rt_npy_text draft = {0}, final = {0};
  rt_job_path(job, result, true, &draft);
  rt_job_path(job, result, false, &final);
  bool fed = rt_file_write(draft.data, final.data, &from, job->tiles[port], job->why) &&
             rt_file_read(draft.data, &to, job->tiles[argument], job->why);
  if (job->rank == 0)
    remove(draft.data);
  return fed;
}

static bool rt_job_step(rt_job *job) {
  int arguments = job->call->steps > 1 || job->call->feed_count ? job->program->argument_count : 0;
  int64_t *feeders = rt_job_allocate(job, arguments, sizeof(int64_t));
  bool sound = feeders && (arguments == 0 || rt_feed_pair(job->call, feeders, job->why));
  for (int k = 0; sound && k < arguments; k++)
    sound = feeders[k] < 0 || rt_job_check_feed(job, (int)feeders[k], k);
  for (int64_t step = 0; sound && step < job->call->steps; step++) {
    for (int k = 0; sound && step > 0 && k < arguments; k++)
      sound = feeders[k] < 0 || rt_job_feed(job, (int)feeders[k], k);
    sound = sound && rt_job_status(job, "run", job->call->entry->run(job->plan, job->tiles));
  }
  return sound;
}

static bool rt_job_run(rt_job *job) {
  if (!rt_job_load(job))
    return false;
  if (job->rank == 0)
    rt_job_prepare_directory(job);
  return rt_files_agree(MPI_COMM_WORLD, job->why) && rt_job_step(job) && rt_job_time(job) &&
         rt_job_store(job);
}

RT_API bool rt_call_execute(const rt_call *call, rt_npy_text *why) {
  rt_job job = {.call = call, .program = call->entry->program, .why = why, .tag = getpid()};
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Bcast(&job.tag, 1, MPI_LONG_LONG, 0, MPI_COMM_WORLD);
  bool created =
      rt_job_find_sizes(&job) &&
      rt_job_status(&job, "set up", call->entry->create(job.sizes, &job.plan, &job.context));
  rt_relay relay = {call->relay, job.rank, 0};
  if (created && call->relay)
    rt_set_callback(job.context, rt_relay_call, &relay);
  bool done = created && rt_job_run(&job);
  if (created)
    call->entry->destroy(job.plan);
  rt_pool_release(&job.pool);
  return done;
}
