/* Each wrapper notes its call and passes it on. */
#include "traffic.h"

#include <mpi.h>
#include <stddef.h>

traffic_log traffic;

static int64_t note(const char *collective, int count, MPI_Datatype type) {
  int size;
  PMPI_Type_size(type, &size);
  int64_t bytes = (int64_t)count * size;
  traffic.collective = collective ? collective : traffic.collective;
  traffic.largest = bytes > traffic.largest ? bytes : traffic.largest;
  traffic.untyped |= type == MPI_BYTE || type == MPI_PACKED;
  return bytes;
}

static void note_each(const char *collective, const int *counts, MPI_Datatype type, MPI_Comm comm) {
  int size;
  PMPI_Comm_size(comm, &size);
  for (int i = 0; i < size; i++)
    note(collective, counts[i], type);
}

/* Implementations name the parameters differently. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request *request) {
  traffic.messages++;
  traffic.sent += note(NULL, count, type);
  return PMPI_Isend(buffer, count, type, peer, tag, comm, request);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request *request) {
  traffic.received += note(NULL, count, type);
  return PMPI_Irecv(buffer, count, type, peer, tag, comm, request);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  note(__func__, count, type);
  return PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Scatterv(const void *from, const int *counts, const int *offsets, MPI_Datatype sent,
                 void *to, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  note(__func__, count, type);
  return PMPI_Scatterv(from, counts, offsets, sent, to, count, type, root, comm);
}

int MPI_Gatherv(const void *from, int count, MPI_Datatype type, void *to, const int *counts,
                const int *offsets, MPI_Datatype received, int root, MPI_Comm comm) {
  note(__func__, count, type);
  return PMPI_Gatherv(from, count, type, to, counts, offsets, received, root, comm);
}

int MPI_Allgather(const void *from, int sent_count, MPI_Datatype sent, void *to, int count,
                  MPI_Datatype type, MPI_Comm comm) {
  note(__func__, count, type);
  return PMPI_Allgather(from, sent_count, sent, to, count, type, comm);
}

int MPI_Alltoallv(const void *from, const int *sent_counts, const int *sent_offsets,
                  MPI_Datatype sent, void *to, const int *counts, const int *offsets,
                  MPI_Datatype type, MPI_Comm comm) {
  note_each(__func__, counts, type, comm);
  return PMPI_Alltoallv(from, sent_counts, sent_offsets, sent, to, counts, offsets, type, comm);
}

int MPI_Alltoallw(const void *from, const int *sent_counts, const int *sent_offsets,
                  const MPI_Datatype *sent, void *to, const int *counts, const int *offsets,
                  const MPI_Datatype *types, MPI_Comm comm) {
  note(__func__, counts[0], types[0]);
  return PMPI_Alltoallw(from, sent_counts, sent_offsets, sent, to, counts, offsets, types, comm);
}

int MPI_Reduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op operation, int root,
               MPI_Comm comm) {
  note(__func__, count, type);
  return PMPI_Reduce(from, to, count, type, operation, root, comm);
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
  note(__func__, count, type);
  return PMPI_Allreduce(from, to, count, type, operation, comm);
}

int MPI_Reduce_scatter(const void *from, void *to, const int *counts, MPI_Datatype type,
                       MPI_Op operation, MPI_Comm comm) {
  note_each(__func__, counts, type, comm);
  return PMPI_Reduce_scatter(from, to, counts, type, operation, comm);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
