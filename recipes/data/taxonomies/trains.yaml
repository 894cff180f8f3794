general_group: {names: [general, overall impression, the railway as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, journey experience, general sentiment], examples: [lovely journey, shambolic railway]}
loyalty: {group: general_group, names: [loyalty, recommendation, travel again, switching transport, intent to rebook], examples: [driving next time, would recommend]}
running_group: {names: [train running, punctuality and timetable, operations]}
delay: {group: running_group, names: [punctuality, delays, cancellations, reliability, on-time performance], examples: [bang on time, cancelled again]}
timetable: {group: running_group, names: [timetable, frequency, journey time, connections, service pattern], examples: [every ten minutes, last train too early]}
onboard_group: {names: [on board, carriage environment, onboard experience]}
seat: {group: onboard_group, names: [seat comfort, legroom, ride and temperature, carriage comfort, seats and berths], examples: [comfy seats, freezing carriage]}
crowd: {group: onboard_group, names: [crowding, capacity, seat availability, standing, luggage space], examples: [plenty of seats, stood all the way]}
clean: {group: onboard_group, names: [cleanliness, toilets, litter, hygiene, carriage condition], examples: [spotless, toilet blocked]}
wifi: {group: onboard_group, names: [wifi and power, connectivity, sockets, onboard internet, charging points], examples: [fast wifi, dead sockets]}
food: {group: onboard_group, names: [catering, food and drink, buffet car, trolley service, refreshments], examples: [good coffee, no trolley]}
tickets_group: {names: [tickets, fares and booking, ticketing]}
fare: {group: tickets_group, names: [fares, ticket prices, value for money, railcards, fare rises], examples: [cheap advance fare, costs more than flying]}
booking: {group: tickets_group, names: [booking, app and website, ticket machines, seat reservations, buying tickets], examples: [easy app, machine ate my card]}
refund: {group: tickets_group, names: [refunds, delay compensation, claims, ticket changes, money back], examples: [refunded quickly, claim rejected]}
service_group: {names: [service, staff and information, customer care]}
staff: {group: service_group, names: [staff, conductors, crew attitude, ticket inspectors, customer service], examples: [cheerful guard, rude inspector]}
info: {group: service_group, names: [information, announcements, live updates, departure boards, communication], examples: [kept us informed, no announcement]}
station_group: {names: [stations, station environment, platforms and access]}
facilities: {group: station_group, names: [station facilities, waiting rooms, platforms, station parking, shelters], examples: [lovely station, no shelter]}
access: {group: station_group, names: [accessibility, lifts and ramps, passenger assistance, step-free access, disabled travel], examples: [ramp was ready, lift broken]}
