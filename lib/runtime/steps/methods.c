/* Brings in every kind of step, which generated programs avoid. */
#include "runtime/steps/methods.h"

#include "runtime/steps/all_gather.h"
#include "runtime/steps/all_reduce.h"
#include "runtime/steps/all_to_all.h"
#include "runtime/steps/broadcast.h"
#include "runtime/steps/exchange.h"
#include "runtime/steps/gather.h"
#include "runtime/steps/permute.h"
#include "runtime/steps/reduce.h"
#include "runtime/steps/reduce_scatter.h"
#include "runtime/steps/scatter.h"
#include "runtime/steps/slice.h"
#include "runtime/steps/update_halo.h"

RT_API rt_method *rt_method_of(redist_step_kind kind) {
  static rt_method *const methods[] = {[REDIST_STEP_SLICE] = rt_slice_method,
                                       [REDIST_STEP_ALL_GATHER] = rt_all_gather_method,
                                       [REDIST_STEP_ALL_TO_ALL] = rt_all_to_all_method,
                                       [REDIST_STEP_PERMUTE] = rt_permute_method,
                                       [REDIST_STEP_EXCHANGE] = rt_exchange_method,
                                       [REDIST_STEP_BROADCAST] = rt_broadcast_method,
                                       [REDIST_STEP_SCATTER] = rt_scatter_method,
                                       [REDIST_STEP_GATHER] = rt_gather_method,
                                       [REDIST_STEP_UPDATE_HALO] = rt_update_halo_method,
                                       [REDIST_STEP_REDUCE] = rt_reduce_method,
                                       [REDIST_STEP_ALL_REDUCE] = rt_all_reduce_method,
                                       [REDIST_STEP_REDUCE_SCATTER] = rt_reduce_scatter_method};
  return methods[kind];
}
