general_group: {names: [general, overall impression, the rental as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, rental experience, general sentiment], examples: [perfect stay, total nightmare]}
loyalty: {group: general_group, names: [loyalty, recommendation, rent again, repeat booking, intent to return], examples: [would book again, stay away]}
property_group: {names: [condition, property or vehicle, what was rented]}
clean: {group: property_group, names: [cleanliness, hygiene, dirt and pests, smells, cleaning standards], examples: [spotless, hair everywhere]}
condition: {group: property_group, names: [state of repair, wear and tear, faults, damp and damage, upkeep], examples: [like new, falling apart]}
amenities: {group: property_group, names: [amenities, equipment, wifi and appliances, extras, furnishings], examples: [well equipped, no wifi]}
comfort: {group: property_group, names: [comfort, space, beds and seats, noise, sleep quality], examples: [comfy bed, paper-thin walls]}
place_group: {names: [location, surroundings, area]}
location: {group: place_group, names: [location, neighbourhood, transport links, convenience, setting], examples: [steps from the beach, middle of nowhere]}
booking_group: {names: [booking, reservations and listings, before arrival]}
reservation: {group: booking_group, names: [reservations, booking process, cancellations, availability, booking changes], examples: [booked in seconds, cancelled on us]}
listing: {group: booking_group, names: [listing accuracy, description, photos, not as advertised, expectations], examples: [just as pictured, misleading photos]}
service_group: {names: [service, hosts and staff, management]}
host: {group: service_group, names: [host and staff, landlord, communication, customer service, responsiveness], examples: [lovely host, never replies]}
handover: {group: service_group, names: [check-in and return, pickup and drop-off, key handover, checkout, collection], examples: [easy check-in, two hours at the counter]}
repair: {group: service_group, names: [repairs, maintenance response, breakdown help, fixing problems, maintenance requests], examples: [fixed same day, still not repaired]}
cost_group: {names: [cost, price and deposits, charges]}
price: {group: cost_group, names: [price, rent, value for money, rental rates, affordability], examples: [great value, rent went up]}
fees: {group: cost_group, names: [extra fees, hidden charges, cleaning fees, insurance upsell, surcharges], examples: [no hidden extras, fees doubled it]}
deposit: {group: cost_group, names: [deposit, damage claims, security deposit, deposit refund, damage charges], examples: [deposit back in full, charged for a scratch]}
