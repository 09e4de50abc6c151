/* Rank 0 alone handles headers, through stdio, whose errors name their cause better. */
#include "runner/npy_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/access.h"
#include "support/checked.h"

RT_API void rt_file_array_init(rt_file_array *array, MPI_Comm comm, const redist_layout *layout,
                               const redist_element *element) {
  int count = 0;
  for (int p = 0; p < layout->partial_count; p++) {
    const redist_part *part = &layout->partials[p].part;
    int64_t terms = part->size ? part->size : layout->mesh->axes[part->axis].size;
    array->dims[count++] = (redist_dim){.extent = terms, .part_count = 1, .parts = part};
  }
  for (int d = 0; d < layout->dim_count; d++)
    array->dims[count++] = layout->dims[d];
  array->layout = (redist_layout){.mesh = layout->mesh, .dim_count = count, .dims = array->dims};
  array->element = element;
  array->comm = comm;
  array->cells = NULL;
}

RT_API bool rt_files_agree(MPI_Comm comm, const rt_npy_text *why) {
  int failed = why->length > 0, any = 0;
  MPI_Allreduce(&failed, &any, 1, MPI_INT, MPI_MAX, comm);
  return !any;
}

static bool rt_file_is_root(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank == 0;
}

/* Gives the file's size. */
static int64_t rt_file_read_start(const char *path, unsigned char *bytes, rt_npy_text *why) {
  struct stat facts;
  bool exists = stat(path, &facts) == 0;
  if (exists && !S_ISREG(facts.st_mode)) {
    rt_npy_print(why, "%s: expected a .npy file, found a %s", path,
                 S_ISDIR(facts.st_mode) ? "directory" : "pipe or device");
    return 0;
  }
  FILE *file = exists ? fopen(path, "rb") : NULL;
  size_t wanted = file ? (size_t)rd_min(facts.st_size, RT_NPY_MAX_HEADER_BYTES) : 0;
  if (!file || fread(bytes, 1, wanted, file) != wanted)
    rt_npy_print(why, "%s: cannot read: %s", path, strerror(errno));
  if (file)
    fclose(file);
  return file ? facts.st_size : 0;
}

RT_API bool rt_file_read_header(MPI_Comm comm, const char *path, rt_npy_header *header,
                                int64_t *file_bytes, rt_npy_text *why) {
  unsigned char bytes[RT_NPY_MAX_HEADER_BYTES];
  *file_bytes = rt_file_is_root(comm) ? rt_file_read_start(path, bytes, why) : 0;
  if (!rt_files_agree(comm, why))
    return false;
  MPI_Bcast(file_bytes, 1, MPI_INT64_T, 0, comm);
  int length = (int)rd_min(*file_bytes, RT_NPY_MAX_HEADER_BYTES);
  MPI_Bcast(bytes, length, MPI_UNSIGNED_CHAR, 0, comm);
  rt_npy_text cause = {0};
  if (rt_npy_parse_header(bytes, (size_t)length, header, &cause))
    return true;
  rt_npy_print(why, "%s: %s", path, cause.data);
  return false;
}

static bool rt_file_match_shape(const rt_npy_header *header, const redist_layout *layout,
                                rt_npy_text *why) {
  int64_t extents[RT_NPY_MAX_DIMS];
  bool equal = header->dim_count == layout->dim_count;
  for (int d = 0; d < layout->dim_count; d++) {
    extents[d] = layout->dims[d].extent;
    equal = equal && (extents[d] < 0 || extents[d] == header->extents[d]);
  }
  if (!equal) {
    rt_npy_print(why, "expected shape ");
    rt_npy_print_shape(why, layout->dim_count, extents);
    rt_npy_print(why, ", found ");
    rt_npy_print_shape(why, header->dim_count, header->extents);
  }
  return equal;
}

static bool rt_file_match_length(const rt_npy_header *header, const rt_npy_type *type,
                                 int64_t file_bytes, rt_npy_text *why) {
  int64_t expected = rt_npy_type_size(type), found = file_bytes - header->data_offset;
  for (int d = 0; d < header->dim_count; d++) {
    if (!rd_multiply(expected, header->extents[d], &expected)) {
      rt_npy_print(why, "its shape comes to more than 2^63 bytes");
      return false;
    }
  }
  if (found != expected)
    rt_npy_print(why, "%s: expected %lld bytes of data, found %lld",
                 found < expected ? "truncated" : "too long", (long long)expected,
                 (long long)found);
  return found == expected;
}

RT_API bool rt_file_check(const char *path, const rt_file_array *array, rt_npy_header *header,
                          rt_npy_file *file, rt_npy_text *why) {
  int64_t file_bytes = 0;
  if (!rt_file_read_header(array->comm, path, header, &file_bytes, why))
    return false;
  *file = (rt_npy_file){.comm = array->comm,
                        .data_offset = header->data_offset,
                        .fortran_order = header->fortran_order,
                        .type = {.element = array->element}};
  rt_npy_text cause = {0};
  if (rt_npy_match_type(&file->type, header->type.data, &cause) &&
      rt_file_match_shape(header, &array->layout, &cause) &&
      rt_file_match_length(header, &file->type, file_bytes, &cause))
    return true;
  rt_npy_print(why, "%s: %s", path, cause.data);
  return false;
}

static bool rt_file_outcome(MPI_Comm comm, int error, const char *path, const char *action,
                            rt_npy_text *why) {
  if (error != MPI_SUCCESS && why->length == 0) {
    char cause[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(error, cause, &length);
    rt_npy_print(why, "%s: cannot %s: %s", path, action, cause);
  }
  return rt_files_agree(comm, why);
}

/* MPI_File_open hangs if it fails on only some ranks, and cannot tell two files of one name. */
static bool rt_file_is_shared(MPI_Comm comm, const char *path, bool writing, rt_npy_text *why) {
  int rank = 0, file = open(path, (writing ? O_RDWR : O_RDONLY) | O_NONBLOCK);
  MPI_Comm_rank(comm, &rank);
  struct stat facts = {0};
  if (file < 0 || fstat(file, &facts) != 0)
    rt_npy_print(why, "%s: cannot open on rank %d: %s", path, rank, strerror(errno));
  if (file >= 0)
    close(file);
  long long bytes = facts.st_size;
  MPI_Bcast(&bytes, 1, MPI_LONG_LONG, 0, comm);
  if (why->length == 0 && (bytes != facts.st_size || !S_ISREG(facts.st_mode)))
    rt_npy_print(why, "%s: rank %d sees another file than rank 0 under this name", path, rank);
  return rt_files_agree(comm, why);
}

static bool rt_file_open(const char *path, int mode, rt_npy_file *file, rt_npy_text *why) {
  if (!rt_file_is_shared(file->comm, path, mode == MPI_MODE_RDWR, why))
    return false;
  rt_npy_text name = {0};
#ifdef MPICH
  /* It takes whatever precedes a colon for the kind of file system. */
  if (strchr(path, ':'))
    rt_npy_print(&name, "ufs:");
#endif
  rt_npy_print(&name, "%s", path);
  return rt_file_outcome(file->comm,
                         MPI_File_open(file->comm, name.data, mode, MPI_INFO_NULL, &file->file),
                         path, "open", why);
}

RT_API bool rt_file_read(const char *path, const rt_file_array *array, void *tile,
                         rt_npy_text *why) {
  rt_npy_header header;
  rt_npy_file file;
  if (!rt_file_check(path, array, &header, &file, why) ||
      !rt_file_open(path, MPI_MODE_RDONLY, &file, why))
    return false;
  int error = rt_npy_read_tile(&file, &array->layout, array->cells, tile);
  MPI_File_close(&file.file);
  return rt_file_outcome(file.comm, error, path, "read", why);
}

static void rt_file_create(const char *path, const char *replaced, const unsigned char *bytes,
                           size_t length, rt_npy_text *why) {
  int file = rd_create_in_place_of(path, replaced);
  bool written = file >= 0 && write(file, bytes, length) == (ssize_t)length;
  if ((file >= 0 && close(file) != 0) || !written)
    rt_npy_print(why, "%s: cannot write: %s", path, strerror(errno));
}

RT_API bool rt_file_write(const char *path, const char *replaced, const rt_file_array *array,
                          const void *tile, rt_npy_text *why) {
  rt_npy_file file = {.comm = array->comm, .type = {.element = array->element}};
  rt_npy_header header = {.dim_count = array->layout.dim_count};
  for (int d = 0; d < header.dim_count; d++)
    header.extents[d] = array->dims[d].extent;
  rt_npy_print_type(&header.type, array->element, false);
  unsigned char bytes[RT_NPY_MAX_HEADER_BYTES];
  rt_npy_format_header(&header, bytes);
  file.data_offset = header.data_offset;
  if (header.type.overflowed)
    rt_npy_print(why, "%s: the record has too many fields for a .npy header", path);
  else if (rt_file_is_root(array->comm))
    rt_file_create(path, replaced, bytes, (size_t)header.data_offset, why);
  if (!rt_files_agree(array->comm, why) || !rt_file_open(path, MPI_MODE_RDWR, &file, why))
    return false;
  int error = rt_npy_write_tile(&file, &array->layout, tile);
  int closing = MPI_File_close(&file.file);
  /* Some MPI-IO layers report no error on a full disk, so look at what arrived. */
  return rt_file_outcome(file.comm, error != MPI_SUCCESS ? error : closing, path, "write", why) &&
         rt_file_check(path, array, &header, &file, why);
}
