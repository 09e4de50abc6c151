/* The command line: one or more calls, each with its inputs and its directory. */
#include "runner/main.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runner/main_call.h"
#include "runtime/base/pool.h"
#include "support/checked.h"

typedef struct {
  const rt_entry *entries;
  int entry_count;
  rt_call *calls;
  int call_count;
  bool help, ranks;
  rt_npy_text why;
} rt_command;

static void rt_main_help(const rt_command *command, const char *program) {
  printf("usage: mpirun -n RANKS %s [--entry NAME] INPUT.npy... -o DIR [--entry ...]\n\n"
         "Runs a function on whole arrays, and writes DIR/out0.npy, DIR/out1.npy and so on.\n\n"
         "  --entry NAME  The function, if there are several. Each --entry starts another call.\n"
         "  --size N      The next size parameter that no input fixes.\n"
         "  --repeat N    Run N steps, each on the results of the one before.\n"
         "  --feed R=A    In a step, result R becomes argument A; by name or by number.\n"
         "  --check       Fail if ranks that hold the same part of a result disagree.\n"
         "  --time RUNS   Run that many more times, and print how long a run takes.\n"
         "  --relay DIR   Pass host callbacks to redist.jax, through files in DIR.\n"
         "  --ranks       Only print the ranks needed: 4, or 4+ if more can be used.\n\n"
         "Example:\n  mpirun -n 4 %s a.npy b.npy -o results\n\nFunctions:\n",
         program, program);
  for (int e = 0; e < command->entry_count; e++)
    printf("  %s\n", command->entries[e].name);
}

static void rt_main_list_entries(rt_command *command) {
  for (int e = 0; e < command->entry_count; e++)
    rt_npy_print(&command->why, "%s%s", e ? ", " : "", command->entries[e].name);
}

static void rt_main_take_entry(rt_command *command, const char *name) {
  rt_call *call = &command->calls[command->call_count - 1];
  if (call->entry) {
    call[1] = (rt_call){.inputs = call->inputs + call->input_count,
                        .sizes = call->sizes + call->size_count,
                        .feeds = call->feeds + call->feed_count,
                        .steps = 1,
                        .timed_runs = call->timed_runs,
                        .check = call->check};
    call = &command->calls[command->call_count++];
  }
  for (int e = 0; e < command->entry_count; e++)
    if (strcmp(command->entries[e].name, name) == 0)
      call->entry = &command->entries[e];
  if (!call->entry) {
    rt_npy_print(&command->why, "there is no function '%s'; there is: ", name);
    rt_main_list_entries(command);
  }
}

static int64_t rt_main_number(rt_command *command, const char *option, const char *text) {
  char *end = NULL;
  errno = 0;
  long long number = strtoll(text, &end, 10);
  if (end == text || *end || number < 0 || errno)
    rt_npy_print(&command->why, "expected a whole number after %s, found '%s'", option, text);
  return number;
}

/* Whether the word is `NAME` or `NAME=VALUE`. */
static bool rt_main_is_option(const char *word, const char *name) {
  size_t length = strlen(name);
  return strncmp(word, name, length) == 0 && (word[length] == '\0' || word[length] == '=');
}

/* `value` is NULL at the end of the command line. */
static void rt_main_take_option(rt_command *command, const char *word, const char *value) {
  rt_call *call = &command->calls[command->call_count - 1];
  if (value && rt_main_is_option(word, "--entry"))
    rt_main_take_entry(command, value);
  else if (value && rt_main_is_option(word, "--size"))
    call->sizes[call->size_count++] = rt_main_number(command, "--size", value);
  else if (value && rt_main_is_option(word, "--time"))
    call->timed_runs = rt_main_number(command, "--time", value);
  else if (value && rt_main_is_option(word, "--repeat"))
    call->steps = rt_main_number(command, "--repeat", value);
  else if (value && rt_main_is_option(word, "--relay"))
    call->relay = value;
  else if (value && rt_main_is_option(word, "--feed"))
    call->feeds[call->feed_count++] = value;
  else if (!value || !rt_main_is_option(word, "-o"))
    rt_npy_print(&command->why, "the option %s is unknown, or lacks its value; see --help", word);
  else if (call->directory)
    rt_npy_print(&command->why, "expected one -o for each call; --entry starts the next");
  else
    call->directory = value;
}

static void rt_main_parse(rt_command *command, int argc, char **argv) {
  for (int at = 1; at < argc && command->why.length == 0; at++) {
    rt_call *call = &command->calls[command->call_count - 1];
    const char *word = argv[at], *equals = strchr(word, '=');
    if (word[0] != '-')
      call->inputs[call->input_count++] = word;
    else if (strcmp(word, "--help") == 0)
      command->help = true;
    else if (strcmp(word, "--ranks") == 0)
      command->ranks = true;
    else if (strcmp(word, "--check") == 0)
      call->check = true;
    else
      rt_main_take_option(command, word, equals ? equals + 1 : argv[++at]);
  }
}

static void rt_main_validate(rt_command *command, rt_call *call) {
  if (!call->entry && command->entry_count > 1) {
    rt_npy_print(&command->why, "choose a function with --entry: ");
    rt_main_list_entries(command);
    return;
  }
  call->entry = call->entry ? call->entry : &command->entries[0];
  if (command->ranks && !call->directory && call->input_count == 0)
    return;
  int expected = call->entry->program->argument_count;
  if (call->input_count != expected)
    rt_npy_print(&command->why, "expected %d input file%s for %s, found %d", expected,
                 expected == 1 ? "" : "s", call->entry->name, call->input_count);
  else if (call->steps < 1)
    rt_npy_print(&command->why, "expected at least 1 after --repeat");
  else if (!call->directory || !*call->directory)
    rt_npy_print(&command->why, "expected -o and a directory for the results of %s",
                 call->entry->name);
}

/* With a `?` axis taken as 1, which sets *elastic. */
static int64_t rt_main_mesh_ranks(const redist_mesh *mesh, bool *elastic) {
  int64_t fixed = 1;
  bool open = false;
  for (int a = 0; a < mesh->axis_count; a++) {
    open |= mesh->axes[a].size == REDIST_DYNAMIC;
    fixed *= rd_max(mesh->axes[a].size, 1);
  }
  *elastic |= open;
  return open ? fixed : redist_mesh_span(mesh);
}

static int64_t rt_main_least_ranks(const rt_command *command, bool *elastic) {
  int64_t least = 1;
  for (int c = 0; c < command->call_count; c++) {
    const rt_program *program = command->calls[c].entry->program;
    for (int l = 0; l < program->layout_count; l++)
      least = rd_max(least, rt_main_mesh_ranks(program->layouts[l].mesh, elastic));
  }
  return least;
}

/* Of the ranks that have a message, the first prints it. */
static int rt_main_execute(rt_command *command, int64_t least_ranks) {
  int rank = 0, size = 0;
#ifdef OPEN_MPI
  /* Shared file pointers go unused, and this kind overflows a buffer on a long path. */
  setenv("OMPI_MCA_sharedfp", "^lockedfile", 0);
#endif
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size < least_ranks)
    rt_npy_print(&command->why, "expected at least %lld ranks, found %d", (long long)least_ranks,
                 size);
  bool done = command->why.length == 0;
  for (int c = 0; done && c < command->call_count; c++)
    done = rt_call_execute(&command->calls[c], &command->why);
  int speaker = command->why.length > 0 ? rank : size;
  MPI_Allreduce(MPI_IN_PLACE, &speaker, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (speaker == rank)
    fprintf(stderr, "error: %s\n", command->why.data);
  MPI_Finalize();
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int rt_main_dispatch(rt_command *command, int argc, char **argv) {
  rt_main_parse(command, argc, argv);
  if (command->help) {
    rt_main_help(command, argv[0]);
    return EXIT_SUCCESS;
  }
  for (int c = 0; c < command->call_count && command->why.length == 0; c++)
    rt_main_validate(command, &command->calls[c]);
  bool elastic = false, valid = command->why.length == 0;
  int64_t least = valid ? rt_main_least_ranks(command, &elastic) : 1;
  if (!command->ranks)
    return rt_main_execute(command, least);
  if (valid)
    printf("%lld%s\n", (long long)least, elastic ? "+" : "");
  else
    fprintf(stderr, "error: %s\n", command->why.data);
  return valid ? EXIT_SUCCESS : EXIT_FAILURE;
}

RT_API int rt_main(int argc, char **argv, const rt_entry *entries, int entry_count) {
  rt_pool pool = {0};
  rt_command command = {.entries = entries, .entry_count = entry_count, .call_count = 1};
  const char **inputs = RT_NEW(&pool, const char *, 2 * (int64_t)argc);
  int64_t *sizes = RT_NEW(&pool, int64_t, argc);
  command.calls = RT_NEW(&pool, rt_call, argc);
  int status = EXIT_FAILURE;
  if (inputs && sizes && command.calls) {
    command.calls[0] =
        (rt_call){.inputs = inputs, .feeds = inputs + argc, .sizes = sizes, .steps = 1};
    status = rt_main_dispatch(&command, argc, argv);
  } else {
    fputs("error: out of memory\n", stderr);
  }
  rt_pool_release(&pool);
  return status;
}
