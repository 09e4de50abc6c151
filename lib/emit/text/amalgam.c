/* Pasting the parts of the runtime that a program uses, by following its #include lines. */
#include "emit/text/amalgam.h"

#include <ctype.h>
#include <string.h>

#include "support/embedded.h"
#include "support/map.h"

extern const rd_embedded_file rd_runtime_files[];

static const char include_line[] = "#include \"", public_folder[] = "redist/";

typedef struct {
  redist_arena *arena;
  rd_map seen;
  rd_text headers;
  RD_VECTOR(const rd_embedded_file *) sources;
} amalgam;

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static const rd_embedded_file *find_file(const char *path) {
  const rd_embedded_file *file = rd_runtime_files;
  while (file->path && strcmp(file->path, path) != 0)
    file++;
  return file->path ? file : NULL;
}

static const rd_embedded_file *find_header(redist_arena *arena, const char *header) {
  const char *root = starts_with(header, public_folder) ? "include" : "lib";
  return find_file(rd_format(arena, "%s/%s", root, header));
}

/* "runtime/x.h" has lib/runtime/x.c, and "redist/x.h" has lib/x/x.c. */
static const rd_embedded_file *find_source(redist_arena *arena, const char *header) {
  const char *stem = rd_string(arena, header, strlen(header) - strlen(".h"));
  if (!starts_with(stem, public_folder))
    return find_file(rd_format(arena, "lib/%s.c", stem));
  stem += strlen(public_folder);
  return find_file(rd_format(arena, "lib/%s/%s.c", stem, stem));
}

const char *rd_runtime_header(redist_arena *arena, const char *header) {
  return find_header(arena, header)->text;
}

bool rd_runtime_has_source(redist_arena *arena, const char *header) {
  return find_source(arena, header) != NULL;
}

static bool paste_header(amalgam *state, const char *header);

/* The file without the #include lines of embedded headers, which this pastes first. */
static const char *resolve_includes(amalgam *state, const rd_embedded_file *file) {
  rd_text text = {.arena = state->arena};
  rd_text_printf(&text, "\n/* ---- %s ---- */\n", file->path);
  for (const char *line = file->text; *line;) {
    size_t length = strcspn(line, "\n");
    length += line[length] == '\n';
    bool keep = *line != '\n' || text.data[text.length - 2] != '\n';
    if (starts_with(line, include_line)) {
      const char *name = line + strlen(include_line);
      keep = !paste_header(state, rd_string(state->arena, name, strcspn(name, "\"")));
    }
    if (keep)
      rd_text_append(&text, line, length);
    line += length;
  }
  return rd_text_string(&text);
}

static bool paste_header(amalgam *state, const char *header) {
  const rd_embedded_file *file = find_header(state->arena, header);
  if (!file || rd_map_get(&state->seen, file))
    return file != NULL;
  rd_map_put(&state->seen, file, file);
  const char *text = resolve_includes(state, file);
  rd_text_put(&state->headers, text);
  const rd_embedded_file *source = find_source(state->arena, header);
  if (source)
    RD_PUSH(state->arena, &state->sources, source);
  return true;
}

static const char if_gcc_optimises[] = "#if defined(__OPTIMIZE__) && !defined(__clang__)\n";

/* Whether the file's code runs for each cell or each message. */
static bool is_hot(const rd_embedded_file *file) {
  static const char *const starts[] = {"lib/kernels/",
                                       "lib/layout/layout.c",
                                       "lib/runtime/copy/copy",
                                       "lib/runtime/engine/combine",
                                       "lib/runtime/engine/fold",
                                       "lib/runtime/engine/request",
                                       "lib/runtime/routed/",
                                       "lib/runtime/transport/link",
                                       "lib/runtime/transport/transfer",
                                       "lib/runtime/transport/shm/ring"};
  for (size_t i = 0; i < RD_COUNT(starts); i++)
    if (starts_with(file->path, starts[i]))
      return true;
  return false;
}

void rd_paste_runtime(rd_text *text, rd_strings headers, const char *pasted) {
  redist_arena *arena = text->arena;
  amalgam state = {.arena = arena, .seen = {.arena = arena}, .headers = {.arena = arena}};
  rd_map_put(&state.seen, find_header(arena, pasted), pasted);
  for (int i = 0; i < headers.count; i++)
    paste_header(&state, headers.items[i]);
  rd_text sources = {.arena = arena};
  rd_text cold = {.arena = arena};
  for (int i = 0; i < state.sources.count; i++)
    rd_text_put(is_hot(state.sources.items[i]) ? &sources : &cold,
                resolve_includes(&state, state.sources.items[i]));
  rd_text_put(text, rd_text_string(&state.headers));
  rd_text_printf(
      text,
      "\n/* This code sets things up, and optimising it fully would only take time. */\n"
      "%s#pragma GCC push_options\n#pragma GCC optimize(\"O1\")\n"
      "/* At that level, GCC cannot tell that a call which succeeds fills its outputs. */\n"
      "#pragma GCC diagnostic push\n"
      "#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n#endif\n"
      "%s\n%s#pragma GCC diagnostic pop\n#pragma GCC pop_options\n#endif\n",
      if_gcc_optimises, rd_text_string(&cold), if_gcc_optimises);
  rd_text_put(text, rd_text_string(&sources));
}

static bool is_in_word(char byte) {
  return isalnum((unsigned char)byte) || byte == '_';
}

bool rd_runtime_uses(const char *identifier) {
  size_t length = strlen(identifier);
  for (const rd_embedded_file *file = rd_runtime_files; file->path; file++)
    for (const char *at = file->text; (at = strstr(at, identifier)); at += length)
      if ((at == file->text || !is_in_word(at[-1])) && !is_in_word(at[length]))
        return true;
  return false;
}
