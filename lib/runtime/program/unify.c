/* A checksum goes down a binomial tree of the replicas. A rank whose own differs asks the rank
 * above it for the tile, and only then passes the checksum on. */
#include "runtime/program/unify.h"

#include <sched.h>
#include <string.h>

#include "support/checked.h"

enum {
  RT_UNIFY_TAG = 1, /* The engine uses only high ones. */
  RT_UNIFY_SPINS = 256,
  RT_UNIFY_PIECE = 1 << 30,
  RT_UNIFY_MOST_PARTS = 20 /* A mesh has at most 2^20 devices. */
};

/* The parts of the mesh that a layout does not use. Their coordinates number the replicas. */
typedef struct {
  const redist_mesh *mesh;
  int part_count;
  redist_part parts[RT_UNIFY_MOST_PARTS];
  int64_t count, own, first_position;
} rt_replicas;

/* Keeps in `next` the most major part of its axis, of those from `before` on. */
static void rt_unify_consider(const redist_mesh *mesh, redist_part part, int64_t before,
                              redist_part *next) {
  part = (redist_part){part.axis, rd_max(part.before, 1), redist_part_size(mesh, part)};
  if (part.axis == next->axis && part.size > 1 && part.before >= before &&
      part.before < next->before)
    *next = part;
}

static redist_part rt_unify_next_used(const redist_layout *layout, int axis, int64_t before) {
  redist_part next = {axis, layout->mesh->axes[axis].size, 1};
  for (int d = 0; d < layout->dim_count; d++)
    for (int i = 0; i < layout->dims[d].part_count; i++)
      rt_unify_consider(layout->mesh, layout->dims[d].parts[i], before, &next);
  for (int i = 0; i < layout->partial_count; i++)
    rt_unify_consider(layout->mesh, layout->partials[i].part, before, &next);
  return next;
}

static rt_replicas rt_find_replicas(const redist_layout *layout, int64_t position) {
  const redist_mesh *mesh = layout->mesh;
  rt_replicas replicas = {.mesh = mesh, .count = 1, .first_position = position};
  for (int axis = 0; axis < mesh->axis_count; axis++)
    for (int64_t before = 1; before < mesh->axes[axis].size;) {
      redist_part used = rt_unify_next_used(layout, axis, before);
      redist_part unused = {axis, before, used.before / before};
      before = used.before * used.size;
      if (unused.size == 1)
        continue;
      int64_t coordinate = redist_part_coordinate(mesh, unused, position);
      replicas.parts[replicas.part_count++] = unused;
      replicas.own = replicas.own * unused.size + coordinate;
      replicas.count *= unused.size;
      replicas.first_position -= coordinate * redist_part_stride(mesh, unused);
    }
  return replicas;
}

static int rt_replica_rank(const rt_replicas *replicas, int64_t replica) {
  int64_t position = replicas->first_position;
  for (int i = replicas->part_count - 1; i >= 0; i--) {
    redist_part part = replicas->parts[i];
    position += replica % part.size * redist_part_stride(replicas->mesh, part);
    replica /= part.size;
  }
  return redist_mesh_rank(replicas->mesh, position);
}

/* One-to-one in each operand, so a change to a single word always shows. */
static uint64_t rt_checksum_step(uint64_t sum, uint64_t word) {
  sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
  return sum ^ sum >> 29;
}

static uint64_t rt_checksum(const char *data, int64_t bytes) {
  enum { LANES = 8 };
  uint64_t sums[LANES] = {0}, words[LANES], total = 0;
  const int64_t row = sizeof words;
  for (; bytes >= row; bytes -= row, data += row) {
    memcpy(words, data, sizeof words);
    for (int lane = 0; lane < LANES; lane++)
      sums[lane] = rt_checksum_step(sums[lane], words[lane]);
  }
  memset(words, 0, sizeof words);
  memcpy(words, data, (size_t)bytes);
  for (int lane = 0; lane < LANES; lane++)
    total = rt_checksum_step(rt_checksum_step(total, sums[lane]), words[lane]);
  return total;
}

/* The peer may need this rank's core. */
static int rt_unify_message(MPI_Comm comm, bool sends, int peer, void *data, int64_t bytes) {
  for (int64_t at = 0; at < bytes; at += RT_UNIFY_PIECE) {
    char *piece = (char *)data + at;
    int count = (int)rd_min(bytes - at, RT_UNIFY_PIECE), done = 0;
    MPI_Request request;
    RT_TRY(RT_MPI(sends
                      ? MPI_Isend(piece, count, MPI_UINT8_T, peer, RT_UNIFY_TAG, comm, &request)
                      : MPI_Irecv(piece, count, MPI_UINT8_T, peer, RT_UNIFY_TAG, comm, &request)));
    for (int64_t spins = 0; !done; spins++) {
      if (spins > RT_UNIFY_SPINS)
        sched_yield();
      RT_TRY(RT_MPI(MPI_Test(&request, &done, MPI_STATUS_IGNORE)));
    }
  }
  return RT_OK;
}

/* Both ends of one edge of the tree. A tile no larger than a checksum travels in its place. */
static int rt_unify_pair(MPI_Comm comm, bool above, int peer, void *data, int64_t bytes,
                         uint64_t *checksum) {
  uint8_t differs = bytes <= (int64_t)sizeof *checksum;
  if (!differs) {
    uint64_t own = *checksum;
    RT_TRY(rt_unify_message(comm, above, peer, checksum, sizeof *checksum));
    differs = own != *checksum;
    RT_TRY(rt_unify_message(comm, !above, peer, &differs, sizeof differs));
  }
  return differs ? rt_unify_message(comm, above, peer, data, bytes) : RT_OK;
}

RT_API int rt_unify(rt_context *context, int layout, int64_t element_size, void *data) {
  const redist_layout *tiles = rt_layout(context, layout);
  int rank = rt_rank(context);
  int64_t bytes = redist_tile_extents(tiles, rank, NULL) * element_size;
  if (bytes == 0)
    return RT_OK;
  rt_replicas replicas = rt_find_replicas(tiles, redist_mesh_position(tiles->mesh, rank));
  uint64_t checksum = replicas.count > 1 ? rt_checksum(data, bytes) : 0;
  for (int64_t reached = 1; reached < replicas.count; reached *= 2) {
    bool above = replicas.own < reached;
    int64_t other = replicas.own + (above ? reached : -reached);
    if (replicas.own < 2 * reached && other < replicas.count)
      RT_TRY(rt_unify_pair(rt_comm(context), above, rt_replica_rank(&replicas, other), data, bytes,
                           &checksum));
  }
  return RT_OK;
}
