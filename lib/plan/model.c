/* The cost model: latency once, a little for each message, bytes over bandwidth, and copies. */
#include "plan/model.h"

#include <math.h>

#include "support/checked.h"
#include "support/tables.h"

enum { POSTED_AT_ONCE = 8 };

/* How many values of the digit keep a rank on its node. */
static int64_t values_on_node(const rd_profile *profile, rd_digit digit) {
  return rd_min(rd_max(profile->ranks_per_node / digit.stride, 1), digit.size);
}

/* How many of the busiest rank's senders, itself included, are on its node, as a share of all. */
static double share_on_node(const rd_profile *profile, const redist_mesh *mesh,
                            const rd_digits *varying, const rd_digits *shifted) {
  int ranks = redist_mesh_span(mesh);
  if (mesh->devices)
    return fmin(1, (double)profile->ranks_per_node / ranks);
  for (int i = 0; i < shifted->count; i++)
    if (values_on_node(profile, shifted->items[i]) < shifted->items[i].size)
      return 0;
  double share = 1;
  for (int i = 0; i < varying->count; i++)
    share *= (double)values_on_node(profile, varying->items[i]) / varying->items[i].size;
  return share;
}

/* One round of messages, of which the share `far` is between nodes. There the network moves bytes
 * while the processor starts further messages, so only the slower of the two counts. */
static double round_seconds(const rd_profile *profile, double messages, double bytes, double far) {
  const rd_network *within = &profile->within_node, *between = &profile->between_nodes;
  if (messages == 0)
    return 0;
  double near_seconds = messages * within->message_seconds + bytes / within->bytes_per_second;
  double far_seconds = fmax(messages * between->message_seconds,
                            between->message_seconds + bytes / between->bytes_per_second) +
                       2 * bytes / profile->copy_bytes_per_second;
  return (far > 0 ? between : within)->latency_seconds + (1 - far) * near_seconds +
         far * far_seconds;
}

/* The share of `messages` that leave the node, when a rank is one of its own senders or not. */
static double far_share(double on_node, double messages, bool keeps_some) {
  return messages == 0 ? 0 : fmin(1, (1 - on_node) * (messages + keeps_some) / messages);
}

static double reduction_seconds(const rd_profile *profile, redist_step_kind kind,
                                const rd_change *change, double tile_bytes) {
  rd_digits group = rd_resolved_digits(change);
  double members = (double)rd_digits_product(&group);
  double on_node = share_on_node(profile, change->nominal_from->mesh, &group, &(rd_digits){0});
  /* Each node combines its own terms first. */
  double sharers = fmax(1, on_node * members), nodes = members / sharers;
  double one_way = round_seconds(profile, sharers - 1, tile_bytes * (1 - 1 / sharers), 0) +
                   round_seconds(profile, nodes - 1, tile_bytes / sharers * (1 - 1 / nodes), 1);
  return one_way * (kind == REDIST_STEP_REDUCE_SCATTER ? 1 : 2);
}

static double copy_seconds(const rd_profile *profile, redist_step_kind kind,
                           const rd_change *change, int64_t element_bytes) {
  const rd_traffic *traffic = &change->traffic;
  int64_t kept = rd_step_reduces(kind) ? traffic->from_tile : traffic->to_tile - traffic->received;
  return kind == REDIST_STEP_UPDATE_HALO
             ? 0
             : (double)element_bytes * (double)kept / profile->copy_bytes_per_second;
}

/* How many ranks of a node have one result tile, and so share what crosses for it. */
static double mates(const rd_profile *profile, const rd_change *change) {
  rd_digits replicas = rd_digits_unused(change->nominal_to);
  return fmax(1, share_on_node(profile, change->nominal_to->mesh, &replicas, &(rd_digits){0}) *
                     (double)rd_digits_product(&replicas));
}

double rd_step_seconds(const rd_profile *profile, redist_step_kind kind, const rd_change *change,
                       int64_t element_bytes) {
  const rd_traffic *traffic = &change->traffic;
  double size = (double)element_bytes, messages = (double)traffic->messages;
  double copy = copy_seconds(profile, kind, change, element_bytes);
  if (rd_step_reduces(kind))
    return copy + reduction_seconds(profile, kind, change, size * (double)traffic->from_tile);
  double on_node =
      share_on_node(profile, change->nominal_from->mesh, &traffic->varying, &traffic->shifted);
  double far = far_share(on_node, messages,
                         kind != REDIST_STEP_UPDATE_HALO && traffic->to_tile > traffic->received);
  double bytes = size * (double)rd_max(traffic->received, traffic->sent);
  double rounds = log2(messages + 1);
  /* Between nodes, MPI libraries broadcast along a tree and gather by doubling. */
  if (kind == REDIST_STEP_BROADCAST && far > 0)
    return copy + rounds * round_seconds(profile, 1, size * (double)traffic->received, far);
  if (kind == REDIST_STEP_ALL_GATHER && far > 0)
    return copy + rounds * round_seconds(profile, 1, bytes / rounds, far / mates(profile, change));
  if (far > 0 && size * (double)traffic->received > RD_SMALL_LINK_BYTES * messages)
    far /= mates(profile, change);
  /* Unlike an exchange, their all-to-all posts a few messages at a time and waits for those. */
  double waits = kind == REDIST_STEP_ALL_TO_ALL ? fmax(far * messages - 1, 0) / POSTED_AT_ONCE : 0;
  return copy + waits * profile->between_nodes.latency_seconds +
         round_seconds(profile, messages, bytes, far);
}

rd_times rd_step_times(const rd_profile *profile, redist_step_kind kind, const rd_change *change,
                       int64_t element_bytes) {
  double starting = rd_step_seconds(profile, kind, change, 0);
  double seconds = rd_step_seconds(profile, kind, change, element_bytes);
  if (kind == REDIST_STEP_SLICE || rd_layout_overlaps(change->to))
    seconds -= copy_seconds(profile, kind, change, element_bytes);
  return (rd_times){starting, fmax(seconds - starting, 0)};
}

double rd_least_staged_seconds(const rd_profile *profile, const rd_change *change,
                               int64_t element_bytes) {
  const rd_traffic *traffic = &change->traffic;
  double bytes = (double)element_bytes * (double)traffic->received;
  double kept = (double)element_bytes * (double)(traffic->to_tile - traffic->received);
  double least = round_seconds(profile, 1, bytes, 0) + round_seconds(profile, 1, 0, 0);
  if (redist_mesh_span(change->nominal_from->mesh) > profile->ranks_per_node)
    least = fmin(least, round_seconds(profile, 1, bytes, 1) + round_seconds(profile, 1, 0, 1));
  return least + kept / fmax(profile->copy_bytes_per_second, profile->within_node.bytes_per_second);
}
