include(RedistEmbed)
redist_library(import redist_dialect)
file(GLOB formulas CONFIGURE_DEPENDS stablehlo/scalars/formulas/*.formulas)
redist_embed(redist_import rd_formula_files ${formulas})
