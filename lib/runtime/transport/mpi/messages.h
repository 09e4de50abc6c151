/* Links as pipelined non-blocking messages, within the staging memory however many there are. */
#ifndef RT_MESSAGES_H
#define RT_MESSAGES_H

#include "runtime/transport/transfer.h"

/* It takes every link that is left. */
RT_API const rt_transport *rt_message_transport(void);

#endif
