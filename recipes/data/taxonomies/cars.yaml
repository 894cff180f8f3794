general_group: {names: [general, overall impression, the car as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, ownership experience, general sentiment], examples: [love this car, total lemon]}
loyalty: {group: general_group, names: [loyalty, recommendation, buy again, brand loyalty, repurchase intent], examples: [would buy another, trading it in]}
drive_group: {names: [driving, performance and handling, on the road]}
engine: {group: drive_group, names: [engine, performance, acceleration, powertrain, engine and gearbox], examples: [pulls hard, jerky shifts]}
handling: {group: drive_group, names: [handling, ride quality, steering and brakes, suspension, driving dynamics], examples: [corners flat, bumpy ride]}
economy: {group: drive_group, names: [fuel economy, range, mileage, efficiency and charging, consumption], examples: [60 mpg, range drops fast]}
cabin_group: {names: [interior, cabin, comfort and space]}
comfort: {group: cabin_group, names: [comfort, seats and climate, cabin noise, interior quality, refinement], examples: [comfy seats, noisy at speed]}
space: {group: cabin_group, names: [space, practicality, boot and legroom, cargo room, storage], examples: [huge boot, cramped in the back]}
tech: {group: cabin_group, names: [infotainment, technology, screen and audio, connectivity, controls], examples: [great stereo, screen freezes]}
build_group: {names: [build, design and dependability, engineering]}
reliability: {group: build_group, names: [reliability, breakdowns, faults, durability, mechanical problems], examples: [never let me down, in the shop again]}
styling: {group: build_group, names: [styling, exterior design, looks, paint and bodywork, appearance], examples: [turns heads, ugly grille]}
safety: {group: build_group, names: [safety, driver assistance, visibility, crash protection, ADAS], examples: [feels safe, phantom braking]}
cost_group: {names: [cost, price and running costs, value]}
price: {group: cost_group, names: [price, value for money, running costs, resale value, cost of ownership], examples: [lots of car for the money, lost half its value]}
dealer_group: {names: [dealership, sales and service, dealer experience]}
sales: {group: dealer_group, names: [sales experience, salespeople, buying process, sales pressure, purchase and handover], examples: [no pressure, pushy salesman]}
service: {group: dealer_group, names: [servicing, repairs and warranty, workshop, after-sales, maintenance service], examples: [fixed same day, warranty refused]}
