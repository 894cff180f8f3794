general_group: {names: [general, overall impression, the product as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, product rating, general sentiment], examples: [holy grail, total flop]}
loyalty: {group: general_group, names: [loyalty, repurchase, recommendation, buy again, switching brands], examples: [on my fifth bottle, won't rebuy]}
performance_group: {names: [performance, results and wear, how well it works]}
results: {group: performance_group, names: [results, effectiveness, visible improvement, skin and hair benefits, efficacy], examples: [cleared my skin, did nothing]}
wear: {group: performance_group, names: [wear time, longevity, staying power, smudging and fading, transfer resistance], examples: [lasts all day, gone by noon]}
application: {group: performance_group, names: [application, ease of use, blending and removal, applicators, applying it], examples: [blends easily, goes on streaky]}
sensory_group: {names: [look and feel, sensory qualities, product character]}
scent: {group: sensory_group, names: [scent, fragrance, smell, odour, perfume notes], examples: [smells divine, reeks of chemicals]}
texture: {group: sensory_group, names: [texture, consistency, feel on skin, greasiness, absorption], examples: [silky, sticky mess]}
shade: {group: sensory_group, names: [shades, colour and finish, pigmentation, shade match, coverage], examples: [perfect match, turns orange]}
formula_group: {names: [formula, ingredients and safety, what is in it]}
reaction: {group: formula_group, names: [skin reactions, irritation, gentleness, breakouts and allergies, sensitivity], examples: [broke me out, no stinging]}
ingredients: {group: formula_group, names: [ingredients, formulation, vegan and cruelty-free, formula changes, clean beauty], examples: [simple ingredients, full of alcohol]}
pack_group: {names: [packaging, container and size, presentation]}
container: {group: pack_group, names: [packaging, bottle and pump, dispenser, leaks and breakage, container design], examples: [pretty jar, pump broke]}
size: {group: pack_group, names: [size, quantity, amount of product, how long a bottle lasts, fill level], examples: [lasts months, half empty]}
buy_group: {names: [purchase, price and service, shopping]}
price: {group: buy_group, names: [price, value for money, affordability, cost, overpricing], examples: [great dupe, overpriced]}
service: {group: buy_group, names: [customer service, advisers and stylists, counter service, orders and returns, staff help], examples: [helpful adviser, refused a return]}
