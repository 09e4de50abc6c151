/* Which buffer holds which tile. One walk over the function both chooses and checks, so the
 * verifier allows exactly what the pass may do. */
#ifndef RD_SCHEDULE_BUFFERS_H
#define RD_SCHEDULE_BUFFERS_H

#include "schedule/form/tiles.h"

/* Both fill in the buffers of tiles from rd_read_tiles. The first writes redist.buffers, and adds a
 * redist.copy wherever an op would change a tile that is still needed. The second reports an error
 * there, and wherever redist.buffers would lose a tile. */
void rd_choose_buffers(rd_schedule *schedule);
bool rd_read_buffers(rd_schedule *schedule);

/* Which of its group stands for all. */
rd_buffer *rd_group_of(rd_buffer *buffer);
/* The value whose buffer is swapped with that of an operand of scf.yield, unless they are one. */
MlirValue rd_receiver_of(MlirOperation terminator, int operand);

#endif
