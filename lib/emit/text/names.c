/* Turning names from the input into C identifiers that are safe and distinct. */
#include "emit/text/names.h"

#include <stdint.h>
#include <string.h>

#include "emit/text/amalgam.h"

/* Keywords of C and C++, and macros and struct tags of the usual headers. */
static const char reserved_words[] =
    " BUFSIZ EDOM EOF ERANGE I INFINITY NAN NDEBUG NULL"
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t"
    " char32_t char8_t class co_await co_return co_yield compl complex concept const const_cast"
    " consteval constexpr constinit continue decltype default delete do double dynamic_cast else"
    " enum errno explicit export extern false float flock for friend goto i386 if imaginary inline"
    " int iovec linux long math_errhandling mutable namespace new noexcept noreturn not not_eq"
    " nullptr offsetof operator or or_eq private protected public register reinterpret_cast"
    " requires restrict return short sigaction signed sizeof stat static static_assert static_cast"
    " statvfs std stderr stdin stdout struct switch template this thread_local throw timespec"
    " timeval timezone tm true try typedef typeid typename typeof typeof_unqual union unix unsigned"
    " using virtual void volatile wchar_t while xor xor_eq ";

/* Libraries that have a name_create, name_destroy or name_plan of their own. */
static const char library_names[] =
    " epoll fftw fftwf fftwl fftwq memfd pthread pthread_attr pthread_barrier pthread_cond"
    " pthread_key pthread_mutex pthread_rwlock pthread_spin rt_fftw rt_fftwf sem thrd timer"
    " timerfd ";

static const char *const library_prefixes[] = {"MPI_", "PMPI_", "OMPI_", "fftw_", "fftwf_"};
static const char *const runtime_prefixes[] = {"rt_", "rd_", "redist_"};

/* What follows a function's prefix at file scope. */
static const char *const suffixes[] = {"plan",
                                       "create",
                                       "create_from_sizes",
                                       "run",
                                       "run_tiles",
                                       "signature",
                                       "shared_arg",
                                       "destroy",
                                       "arg_tile",
                                       "arg_global_index",
                                       "result_tile",
                                       "result_global_index",
                                       "workspace_bytes",
                                       "set_callback",
                                       "failure",
                                       "error_string",
                                       "program",
                                       "layouts",
                                       "ports",
                                       "steps",
                                       "buffers"};

static bool is_listed(redist_arena *arena, const char *list, const char *word) {
  return strstr(list, rd_format(arena, " %s ", word)) != NULL;
}

static bool has_prefix(const char *name, const char *const *prefixes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return false;
}

static bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

/* Other bytes become underscores. A start that C reserves or forbids gets a letter before it. */
static const char *letters_and_digits(redist_arena *arena, const char *name) {
  char *copy = rd_string(arena, name, strlen(name));
  for (char *at = copy; *at; at++)
    if (!is_digit(*at) && !(*at >= 'a' && *at <= 'z') && !(*at >= 'A' && *at <= 'Z'))
      *at = '_';
  bool reserved = copy[0] == '_' && (copy[1] == '_' || (copy[1] >= 'A' && copy[1] <= 'Z'));
  return !*copy || is_digit(*copy) || reserved ? rd_format(arena, "x%s", copy) : copy;
}

static bool may_be_macro(const char *name) {
  return !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") && strchr(name, '_');
}

const char *rd_identifier(redist_arena *arena, const char *name) {
  name = letters_and_digits(arena, name);
  size_t length = strlen(name);
  bool reserved = is_listed(arena, reserved_words, name) || may_be_macro(name) ||
                  (length > 2 && strcmp(name + length - 2, "_t") == 0 && strstr(name, "int")) ||
                  has_prefix(name, library_prefixes, RD_COUNT(library_prefixes)) ||
                  has_prefix(name, runtime_prefixes, RD_COUNT(runtime_prefixes));
  return reserved ? rd_format(arena, "%s_", name) : name;
}

const char *rd_take_name(rd_map *taken, const char *wanted) {
  int *last_number = rd_map_get_bytes(taken, wanted, strlen(wanted));
  const char *name = wanted;
  while (rd_map_get_bytes(taken, name, strlen(name)))
    name = rd_format(taken->arena, "%s_%d", wanted, ++*last_number);
  rd_map_put_bytes(taken, name, strlen(name), RD_COPY(taken->arena, int, &(int){1}, 1));
  return name;
}

static bool clashes_with_library(redist_arena *arena, const char *prefix) {
  for (size_t i = 0; i < RD_COUNT(suffixes); i++) {
    const char *name = rd_format(arena, "%s_%s", prefix, suffixes[i]);
    if (has_prefix(name, library_prefixes, RD_COUNT(library_prefixes)) ||
        (has_prefix(name, runtime_prefixes, RD_COUNT(runtime_prefixes)) && rd_runtime_uses(name)))
      return true;
  }
  return is_listed(arena, library_names, prefix);
}

bool rd_take_prefix(rd_map *taken, const char *prefix) {
  const char *names[RD_COUNT(suffixes)];
  for (size_t i = 0; i < RD_COUNT(suffixes); i++) {
    names[i] = rd_format(taken->arena, "%s_%s", prefix, suffixes[i]);
    if (rd_map_get_bytes(taken, names[i], strlen(names[i])))
      return false;
  }
  for (size_t i = 0; i < RD_COUNT(suffixes); i++)
    rd_take_name(taken, names[i]);
  return true;
}

const char *rd_safe_prefix(redist_arena *arena, const char *wanted) {
  const char *prefix = letters_and_digits(arena, wanted);
  return clashes_with_library(arena, prefix) ? rd_format(arena, "x%s", prefix) : prefix;
}
