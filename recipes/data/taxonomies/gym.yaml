general_group: {names: [general, overall impression, the gym as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, member experience, general sentiment], examples: [great gym, what a dump]}
loyalty: {group: general_group, names: [loyalty, recommendation, member retention, switching gyms, intent to renew], examples: [just renewed, going elsewhere]}
training_group: {names: [training, equipment and classes, workout options]}
equipment: {group: training_group, names: [equipment, machines and weights, equipment upkeep, broken machines, range of kit], examples: [plenty of racks, always out of order]}
classes: {group: training_group, names: [classes, group fitness, class timetable, group sessions, class variety], examples: [fun classes, always fully booked]}
people_group: {names: [people, staff and trainers, team]}
trainer: {group: people_group, names: [trainers, coaching, instructors, personal training, coach expertise], examples: [fixed my form, always on his phone]}
staff: {group: people_group, names: [staff, front desk, customer service, management, reception], examples: [friendly desk, manager ignores emails]}
facility_group: {names: [facilities, premises, building and amenities]}
clean: {group: facility_group, names: [cleanliness, hygiene, cleaning, dirt and smells, sanitation], examples: [spotless, stinks of feet]}
changing: {group: facility_group, names: [changing rooms, showers, lockers, locker rooms, washing facilities], examples: [hot showers, broken lockers]}
spa: {group: facility_group, names: [pool and spa, sauna, wellness area, swimming pool, leisure amenities], examples: [lovely sauna, pool closed again]}
environment_group: {names: [environment, atmosphere and crowds, gym floor]}
crowd: {group: environment_group, names: [crowding, busyness, peak times, capacity, waiting for machines], examples: [never busy, packed at six]}
vibe: {group: environment_group, names: [atmosphere, community, music and temperature, ambience, gym culture], examples: [welcoming vibe, deafening music]}
membership_group: {names: [membership, fees and contracts, terms]}
price: {group: membership_group, names: [price, membership fees, value for money, extra charges, cost], examples: [cheap membership, fees went up]}
contract: {group: membership_group, names: [cancellation, contracts, billing, freezing membership, lock-in], examples: [impossible to cancel, month to month]}
access_group: {names: [access, convenience, getting in]}
hours: {group: access_group, names: [opening hours, location and parking, hours and location, accessibility, convenience of visits], examples: [open all night, nowhere to park]}
app: {group: access_group, names: [app and entry, booking app, check-in, entry system, online booking], examples: [easy to book, QR code fails]}
