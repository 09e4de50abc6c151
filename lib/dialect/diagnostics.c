/* Finds the place in a file that a location names. */
#include "dialect/diagnostics.h"

static bool position_of_fused(MlirLocation location, rd_position *position) {
  MlirLocation parts[64];
  unsigned count = mlirLocationFusedGetNumLocations(location);
  if (count > RD_COUNT(parts))
    return false;
  mlirLocationFusedGetLocations(location, parts);
  for (unsigned i = 0; i < count; i++)
    if (rd_position_of(parts[i], position))
      return true;
  return false;
}

bool rd_position_of(MlirLocation location, rd_position *position) {
  if (mlirLocationIsAName(location))
    return rd_position_of(mlirLocationNameGetChildLoc(location), position);
  if (mlirLocationIsACallSite(location))
    return rd_position_of(mlirLocationCallSiteGetCallee(location), position) ||
           rd_position_of(mlirLocationCallSiteGetCaller(location), position);
  if (mlirLocationIsAFused(location))
    return position_of_fused(location, position);
  if (!mlirLocationIsAFileLineColRange(location))
    return false;
  *position = (rd_position){mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)),
                            mlirLocationFileLineColRangeGetStartLine(location),
                            mlirLocationFileLineColRangeGetStartColumn(location)};
  return true;
}
